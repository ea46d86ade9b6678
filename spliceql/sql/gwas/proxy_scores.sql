-- One row per proxy and exon in its reach, or one with no exon: what the models say of it, before
-- it is spread over leads and tissues. `proxy_effects` is the form to read.
-- key: variant_id, exon_id
-- internal
create table proxy_scores (
    variant_id text,
    status text,  -- scored, or the one reason why not, as in `variants`
    exon_id text,
    region text,  -- exon, or the intron up or down from it
    distance integer,  -- from the exon's nearer edge; the base on either side of an edge is 1
    change float,  -- in the logit of inclusion, alternate minus reference
    level float,  -- the exon's inclusion level as predicted from its reference sequence
    risk float,  -- the log odds of p_disrupt from sequence alone
    risk_intercept float,  -- with risk_slope, gives those log odds at a measured level
    risk_slope float,  -- see the macro p_disrupt
    p_high_ref float[],  -- the tissue models' probabilities of high inclusion, by tissue_number
    p_high_alt float[]  -- the same with the variant
);
