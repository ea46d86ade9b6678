-- One row per lead variant: how many of its proxies were scored, or why none was.
-- key: lead_variant_id
-- optional: proxy_scores
-- stored
-- internal
select
    lead_variant_id,
    count(distinct variant_id) as proxies,  -- how many proxies the lead has, itself included
    count(distinct variant_id) filter (status = 'scored')
        as scored_proxies,  -- how many of them are in reach of an exon
    case
        when scored_proxies > 0 then 'scored'
        when not exists (from proxy_scores) then 'no_genome_or_annotation'
        when bool_or(status = 'alleles_unknown') then 'alleles_unknown'
        when bool_or(status in ('far_from_exons', 'terminal_exon')) then 'no_exon_in_reach'
        else min(status) filter (variant_id = lead_variant_id)
    end as outcome  -- scored, or why no proxy is
from ld_proxies
left join proxy_scores using (variant_id)
group by lead_variant_id
