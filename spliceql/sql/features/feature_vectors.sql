-- One row per exon: all its features that do not vary by tissue. exon_features gives them names.
-- key: exon_id
-- internal
create table feature_vectors (
    exon_id text,
    measures double[],  -- splice-site scores, lengths and mean conservation, as exon_features orders them
    signed float[],  -- the signed sums of motif_sums, by region_number and then group_id
    unsigned float[]  -- its unsigned sums, in the same order
);
