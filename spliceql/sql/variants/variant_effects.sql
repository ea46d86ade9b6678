-- One row per scored variant, exon in its reach and tissue: what the variant does to inclusion.
-- With no inclusion data, tissue is NULL.
-- key: variant_id, exon_id, tissue
select
    variant_id,
    chrom,
    pos,
    ref,
    alt,
    id,
    exon_id,
    exon_effects.gene_id,
    exon_effects.gene_name,
    region,
    distance,
    tissue,
    coalesce(eil, level)::float as ref_psi,  -- the level without the variant: measured, else from sequence
    eil is not null as is_measured,  -- whether ref_psi was measured in this tissue
    change as delta_logit,  -- the change in the logit of inclusion; the same in every tissue
    delta_psi(coalesce(eil, level), change)::float as delta_psi,  -- the change in inclusion, -1 to 1
    p_disrupt(eil, risk, risk_intercept, risk_slope)::float as p_disrupt,  -- the probability that the exon, if well included, loses half its inclusion
    p_high_ref[tissue_number] as p_high_ref,  -- the tissue's bayes1 probability of high inclusion; NULL with no model
    p_high_alt[tissue_number] as p_high_alt  -- the same with the variant
from exon_effects
join exon_tissues using (exon_id)
