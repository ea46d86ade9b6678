-- One row per lead, scored proxy, exon and tissue: every candidate that `gwas_effects` picks from.
-- key: lead_variant_id, variant_id, exon_id, tissue
select
    lead_id,
    lead_variant_id,
    proxy_id,
    variant_id,
    ref,
    alt,
    r2,
    r,
    r2_kind,
    exon_id,
    gene_id,
    gene_name,
    region,
    proxy_scores.distance as exon_distance,  -- of the proxy from the exon's nearer edge
    tissue,
    coalesce(eil, level)::float as ref_psi,  -- the level with the proxy's REF: measured, else from sequence
    eil is not null as is_measured,  -- whether ref_psi was measured in this tissue
    delta_psi(coalesce(eil, level), change)::float as delta_psi,  -- the change in inclusion, the proxy's ALT minus its REF
    p_disrupt(eil, risk, risk_intercept, risk_slope)::float as p_disrupt,  -- the probability that with ALT the exon, if well included, loses half its inclusion
    p_high_ref[tissue_number] as p_high_ref,  -- the tissue model's probability of high inclusion with REF
    p_high_alt[tissue_number] as p_high_alt  -- the same with ALT
from ld_proxies
join proxy_scores using (variant_id)
join exon_tissues using (exon_id)
