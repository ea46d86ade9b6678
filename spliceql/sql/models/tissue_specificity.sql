-- One row per tissue: whether the default model knows the tissue, or only the exon. Few exons
-- switch, so a high ROC area alone does not show it.
-- key: tissue
create table tissue_specificity (
    tissue text,
    roc_auc double,  -- out of fold, as in model_metrics
    blind_roc_auc double,  -- with each exon's log odds averaged over the tissues
    other_tissues_roc_auc double,  -- of no model at all: the exon's mean EIL in the other tissues
    exons integer,  -- measured here and in another tissue, whatever their class
    deviation_correlation double  -- over those, Pearson's r of p_high and EIL, each less the exon's mean
);
