-- One row per lead with a scored proxy, and tissue: the row of `proxy_effects` that changes
-- inclusion most. Ties go to the closer linkage.
-- key: lead_variant_id, tissue
-- stored
-- internal
with strongest as (
    select lead_variant_id, tissue, min((-abs(delta_psi), -r2, variant_id, exon_id)) as best
    from proxy_effects
    group by all
)

select
    lead_id, effects.lead_variant_id, effects.tissue,
    proxy_id, variant_id, ref, alt, r2, r, r2_kind,
    exon_id, gene_id, gene_name, region, exon_distance,
    ref_psi, is_measured, delta_psi, p_disrupt, p_high_ref, p_high_alt
from proxy_effects as effects
semi join strongest
    on strongest.lead_variant_id = effects.lead_variant_id
    and strongest.tissue is not distinct from effects.tissue
    and best[3] = variant_id
    and best[4] = exon_id
