-- One row per association and tissue: the linked variant that changes an exon's inclusion most.
-- Every association is here, with a status. With no inclusion data, tissue is NULL.
-- key: association_id, tissue
-- optional: best_proxies, exon_tissues
with tissues as (
    select tissue from (select 1) left join (select distinct tissue from exon_tissues) on true
),

candidates as (
    select
        associations.*,
        best.* exclude (lead_id, lead_variant_id, tissue),
        tissues.tissue,
        leads.lead_id,
        leads.lead_variant_id,
        leads.risk_allele as lead_risk_allele,
        coalesce(outcome, leads.status) as outcome,
        proxies,
        scored_proxies,
        best.ref as proxy_ref,
        best.alt as proxy_alt,
        -- 1 where the proxy's ALT travels with the risk allele, -1 where its REF does.
        sign(r) * case leads.risk_allele when leads.alt then 1 when leads.ref then -1 end as side
    from associations
    join leads using (association_id)
    left join lead_outcomes using (lead_variant_id)
    cross join tissues
    left join best_proxies as best
        on best.lead_variant_id = leads.lead_variant_id
        and best.lead_id = leads.lead_id  /* implied, but lets a filter on it reach both sides */
        and best.tissue is not distinct from tissues.tissue
)

select
    association_id,
    trait,
    tissue,
    outcome as status,  -- scored, or why not, such as not_in_panel, unverified_position or no_exon_in_reach
    snp,
    lead_id,
    lead_risk_allele as risk_allele,  -- the lead's risk allele on the forward strand; NULL if it cannot be oriented
    proxy_id,
    r2,
    case side when 1 then proxy_alt when -1 then proxy_ref end
        as proxy_risk_allele,  -- the proxy's allele that travels with the risk allele
    exon_id,
    gene_id,
    gene_name,
    delta_psi,
    side * delta_psi as risk_delta_psi,  -- inclusion with the risk allele minus that with the other; NULL if not known
    case sign(side * delta_psi) when 1 then 'more_inclusion' when -1 then 'less_inclusion' end
        as direction,  -- what the risk allele does: more_inclusion or less_inclusion
    p_disrupt,
    ref_psi,
    is_measured,
    p_high_ref,
    p_high_alt,
    region,
    exon_distance,
    variant_id,
    lead_variant_id,
    r2_kind,
    proxies,
    scored_proxies,
    mlog10_p,
    effect_size,
    trait_change,
    mapped_trait,
    pubmed_id,
    source_row
from candidates
