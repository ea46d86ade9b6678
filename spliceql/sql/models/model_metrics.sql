-- One row per model and tissue: accuracy out of fold, with low as the positive class. All labelled
-- exons are judged, in their own proportions. `compare` adds the thesis's other models.
-- key: model, tissue
with confusion as (
    select
        *,
        low_exons - true_positives as false_negatives,
        high_exons - false_positives as true_negatives,
        true_positives + false_positives as called_low,
        low_exons + high_exons as judged
    from model_results
)

select
    model,
    tissue,
    status,
    roc_auc,
    cassette_roc_auc,
    average_precision,
    (true_positives / low_exons + true_negatives / high_exons) / 2 as balanced_accuracy,  -- the mean of the two classes' recall
    (true_positives + true_negatives) / judged as accuracy,  -- the share called correctly
    true_positives / low_exons as tp_rate,  -- the share of low exons called low
    false_positives / high_exons as fp_rate,  -- the share of high exons called low
    true_positives / nullif(called_low, 0) as "precision",  -- the share of calls of low that are right
    2 * true_positives / (called_low + low_exons) as f_measure,  -- harmonic mean of precision and tp_rate
    (true_positives::double * true_negatives - false_positives::double * false_negatives)
        / nullif(sqrt(called_low::double * (judged - called_low) * low_exons * high_exons), 0)
        as mcc,  -- Matthews correlation coefficient
    true_positives,
    false_negatives,  -- low exons called high
    false_positives,
    true_negatives,  -- high exons called high
    brier_score,
    list_sum([b.exons * abs(b.p_high - b.share_high) for b in calibration_curve]) / judged
        as calibration_error,  -- mean gap between p_high and the share of high, over ten bins
    low_exons,
    high_exons,
    low_cutoff,
    high_cutoff,
    sampling,
    discretisation
from confusion
order by model != 'default', model, tissue
