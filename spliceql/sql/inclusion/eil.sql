-- One row per exon and tissue with any evidence: its inclusion level, with the samples pooled.
-- Where a tissue has both reads and a table, an exon takes its reads if they give a level.
-- key: exon_id, tissue
-- check: eil between 0 and 1
-- check: (eil is not null) = (status = 'measured')
-- stored
with pooled as (
    select
        exon_id, tissue, is_skip_visible,
        case when upstream_reads is not null then 1 when junction_reads is not null then 2 else 3 end as preference,
        if(min(source) = max(source), min(source), 'mixed') as source,
        count(*)::integer as samples,
        any_value(eil) filter (junction_reads is null) as given,
        sum(inclusion_reads)::bigint as inclusion,
        sum(exclusion_reads)::bigint as exclusion,
        sum(junction_reads)::bigint as junction,
        sum(body_reads)::bigint as body,
        sum(upstream_reads)::bigint as upstream,
        sum(downstream_reads)::bigint as downstream,
        pooled_positions(inclusion_reads, inclusion_positions) as including,
        pooled_positions(exclusion_reads, exclusion_positions) as excluding
    from sample_eil
    group by all
),

judged as (
    select
        *,
        if(given is not null, 'measured', eil_status(coalesce(junction, 0), body, upstream, downstream, is_skip_visible)) as status,
        status = 'measured' and given is null as is_counted
    from pooled
    qualify row_number() over (
        partition by exon_id, tissue order by status != 'measured', preference, not is_skip_visible
    ) = 1
)

select
    exon_id,
    tissue,
    if(is_counted, inclusion_level(inclusion, exclusion, including, excluding), given) as eil,
    if(is_counted, inclusion_lower(inclusion, exclusion, including, excluding), null) as eil_lower,
    if(is_counted, inclusion_upper(inclusion, exclusion, including, excluding), null) as eil_upper,
    status,
    source,  -- alignments, junctions, gct, table, rmats, vast-tools, or mixed
    samples,  -- how many samples have evidence on the exon
    inclusion as inclusion_reads,
    exclusion as exclusion_reads,
    junction as junction_reads,
    body as body_reads,
    upstream as upstream_reads,
    downstream as downstream_reads
from judged
