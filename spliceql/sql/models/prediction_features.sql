-- One row per prediction and feature behind it. A prediction's rows add up to the logit of p_high.
-- key: exon_id, tissue, feature
with numbered as (
    select tissue, row_number() over (order by tissue) as tissue_number from default_results
),

terms as (
    select exon_id, tissue, feature, value, hundredths[tissue_number] / 100 as log_odds
    from inclusion_predictions
    join numbered using (tissue)
    join default_terms using (exon_id)
)

select
    exon_id,
    tissue,
    row_number() over (
        partition by exon_id, tissue
        order by feature = '(baseline and the rest)', abs(log_odds) desc, feature
    ) as rank,  -- 1 for the feature that moves the prediction most
    feature,
    value,
    log_odds  -- what it adds for high, against the average exon; to two decimals
from terms
