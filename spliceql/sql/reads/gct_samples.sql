-- One row per sample of the GCT; or per tissue, named after it, if the GCT is summed by tissue.
-- key: sample
-- internal
create table gct_samples (
    sample text,
    tissue text,
    pooled_samples integer  -- how many of the input's samples this one is the sum of
);
