-- One row per model, tissue and point of the out-of-fold ROC curve, thinned to about 200 points.
-- key: model, tissue, point
select
    model,
    tissue,
    point,  -- its place along the curve, from 1
    corner.fp_rate as fp_rate,  -- the share of high exons called low
    corner.tp_rate as tp_rate  -- the share of low exons called low
from model_results, unnest(roc_curve) with ordinality as corners (corner, point)
