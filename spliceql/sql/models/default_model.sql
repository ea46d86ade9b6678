-- One row per tissue and feature of the default model, fitted on all exons. The log odds of high
-- are the sum over features of a line through these points, flat past its ends; 0 if missing.
-- key: tissue, feature
create table default_model (
    tissue text,
    feature text,  -- a measure of exon_features, a column of exon_signals, a motif group, or (baseline)
    knots double[],  -- values of the feature; for a motif group, the summed conservation of its hits
    log_odds double[]  -- what the feature adds at each knot
);
