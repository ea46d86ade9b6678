-- One row per exon and combination of variants in its reach that the panel's haplotypes carry,
-- before it is spread over tissues. `haplotype_effects` is the form to read.
-- key: exon_id, variant_ids
-- check: copies between 1 and called
-- internal
create table haplotypes (
    exon_id text,
    variant_ids text[],  -- the ALT alleles that it carries, left to right; it has REF at the rest
    ids text[],  -- their rsIDs, else their variant ids
    copies integer,  -- how many of the panel's haplotypes are like it
    called integer,  -- how many are called at every phased variant in the exon's reach
    status text,  -- scored, or overlapping_variants if they cannot be applied together
    change float,  -- in the logit of inclusion, against the reference
    single_changes float[],  -- the same for each variant alone
    level float,  -- the exon's inclusion level as predicted from its reference sequence
    risk float,  -- the log odds of p_disrupt from sequence alone
    risk_intercept float,  -- with risk_slope, gives those log odds at a measured level
    risk_slope float,  -- see the macro p_disrupt
    p_high_ref float[],  -- the tissue models' probabilities of high inclusion, by tissue_number
    p_high_alt float[]  -- the same with the haplotype
);
