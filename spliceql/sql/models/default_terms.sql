-- One row per exon and leading feature of its out-of-fold prediction. Read it through
-- prediction_features.
-- key: exon_id, feature
-- internal
create table default_terms (
    exon_id text,
    feature text,  -- its name; `(baseline and the rest)` holds what the others leave
    value float,  -- the exon's value; for a motif group, the summed conservation of its hits
    hundredths smallint[]  -- its part of the log odds, times 100, for the tissues in order of name
);
