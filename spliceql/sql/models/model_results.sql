-- One row per model and tissue: the counts and curves behind model_metrics.
-- key: model, tissue
-- optional: compared_results
-- internal
select
    model, tissue, status, sampling, discretisation, low_cutoff, high_cutoff, low_exons, high_exons,
    true_positives, false_positives, roc_auc, cassette_roc_auc, average_precision, brier_score,
    roc_curve, calibration_curve
from (
    from bayes1_results
    union all by name
    from default_results
    union all by name
    from compared_results
)
