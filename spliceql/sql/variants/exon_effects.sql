-- One row per scored variant and exon in its reach: what the models say, before it is spread over
-- tissues. variant_effects is the form to read.
-- internal
-- key: variant_id, exon_id
-- check: isfinite(change) and level between 0 and 1
create table exon_effects (
    variant_id text,
    chrom text,
    pos integer,
    ref text,
    alt text,
    id text,  -- the VCF's ID field, such as an rsID
    exon_id text,
    gene_id text,
    gene_name text,
    region text,  -- exon, or the intron up or down from it
    distance integer,  -- from the exon's nearer edge; the base on either side of an edge is 1
    change float,  -- in the logit of inclusion, alternate minus reference; the same in every tissue
    level float,  -- the exon's inclusion level as predicted from its reference sequence
    risk float,  -- the log odds of p_disrupt from sequence alone
    risk_intercept float,  -- with risk_slope, gives those log odds at a measured level
    risk_slope float,  -- see the macro p_disrupt
    p_high_ref float[],  -- the tissue models' probabilities of high inclusion, by tissue_number
    p_high_alt float[]  -- the same with the variant
);
