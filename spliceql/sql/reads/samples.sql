-- One row per sample: those of the sample sheet and those of the GCT.
-- key: sample
-- any: sample_sheet, gct_samples
-- stored
select
    sample,
    tissue,
    path,
    kind,
    1 as pooled_samples  -- how many of the input's samples this one is the sum of
from sample_sheet
union all
select sample, tissue, null, 'gct', pooled_samples
from gct_samples
