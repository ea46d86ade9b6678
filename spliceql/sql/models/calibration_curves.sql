-- One row per model, tissue and tenth of p_high: what was predicted out of fold, and what was seen.
-- key: model, tissue, bin
select
    model,
    tissue,
    tenth.bin as bin,  -- 0 for p_high under 0.1, up to 9
    tenth.exons as exons,  -- the high and low exons in it
    tenth.p_high as p_high,  -- their mean probability of high
    tenth.share_high as share_high  -- the share of them that are high
from model_results, unnest(calibration_curve) as tenths (tenth)
