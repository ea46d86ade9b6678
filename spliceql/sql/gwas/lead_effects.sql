-- One row per lead and tissue: its strongest proxy, or why it has none. A NULL lead stands for
-- the associations that have no lead.
-- key: lead_variant_id, tissue
-- optional: proxy_scores, proxy_effects, exon_tissues
-- stored
with tallies as (
    select
        lead_variant_id,
        count(distinct variant_id) as proxies,
        count(distinct variant_id) filter (status = 'scored') as scored_proxies,
        case
            when not exists (from proxy_scores) and bool_or(ref is not null)
                then 'no_genome_or_annotation'
            when scored_proxies > 0 then 'scored'
            when bool_or(ref is null) then 'alleles_unknown'
            when bool_or(status in ('far_from_exons', 'terminal_exon')) then 'no_exon_in_reach'
            else min(status) filter (variant_id = lead_variant_id)
        end as outcome
    from ld_proxies
    left join proxy_scores using (variant_id)
    group by lead_variant_id
    union all
    select null, null, null, null
),

strongest as (
    from proxy_effects
    qualify row_number() over (
        partition by lead_variant_id, tissue
        order by abs(delta_psi) desc, r2 desc, variant_id, exon_id
    ) = 1
)

select
    tallies.lead_variant_id,
    tissues.tissue,
    outcome as status,  -- scored, or why no proxy is
    proxies,  -- how many proxies the lead has, itself included
    scored_proxies,  -- how many of them are in reach of an exon
    proxy_id, variant_id, ref, alt, r2, r, r2_kind,
    exon_id, gene_id, gene_name, region, exon_distance,
    ref_psi, is_measured, delta_psi, p_disrupt, p_high_ref, p_high_alt
from tallies
left join (select distinct tissue from exon_tissues) as tissues on true
left join strongest
    on strongest.lead_variant_id = tallies.lead_variant_id
    and strongest.tissue is not distinct from tissues.tissue
