-- One row per exon and tissue with any evidence: its inclusion level, with the samples pooled.
-- Where a tissue has several sources, an exon takes the first that gives a level: the samples'
-- own reads, rMATS's counts, then a table's value.
-- key: exon_id, tissue
-- check: eil between 0 and 1
-- check: (eil is not null) = (status = 'measured')
-- stored
with pooled as not materialized (
    select
        exon_id,
        tissue,
        is_skip_visible,
        source = 'rmats' as is_from_table,
        if(min(source) = max(source), min(source), 'mixed') as origin,
        count(*)::integer as samples,
        sum(inclusion_reads)::bigint as inclusion,
        sum(exclusion_reads)::bigint as exclusion,
        sum(junction_reads)::bigint as junction,
        sum(body_reads)::bigint as body,
        sum(upstream_reads)::bigint as upstream,
        sum(downstream_reads)::bigint as downstream,
        pooled_positions(inclusion_reads, inclusion_positions) as including,
        pooled_positions(exclusion_reads, exclusion_positions) as excluding
    from sample_eil
    where junction_reads is not null
    group by all
),

candidates as not materialized (
    select
        exon_id,
        tissue,
        eil_status(junction, body, upstream, downstream, is_skip_visible) as status,
        if(status = 'measured', inclusion_level(inclusion, exclusion, including, excluding), null) as eil,
        if(status = 'measured', inclusion_lower(inclusion, exclusion, including, excluding), null) as eil_lower,
        if(status = 'measured', inclusion_upper(inclusion, exclusion, including, excluding), null) as eil_upper,
        origin as source, samples, inclusion, exclusion, junction, body, upstream, downstream,
        if(is_from_table, 3, if(is_skip_visible, 1, 2)) as preference
    from pooled
    union all by name
    select exon_id, tissue, status, eil, source, 1 as samples, 4 as preference
    from sample_eil
    where junction_reads is null
),

-- Choosing is dear, so it is kept to the tissues that have a choice.
contested as (
    select tissue from sample_eil group by tissue
    having min(source) != max(source) or bool_or(source = 'junctions' and not is_skip_visible)  -- a GCT in the sheet
),

chosen as (
    from candidates anti join contested using (tissue)
    union all
    from candidates semi join contested using (tissue)
    qualify row_number() over (partition by exon_id, tissue order by status != 'measured', preference) = 1
)

select
    exon_id,
    tissue,
    eil,
    eil_lower,
    eil_upper,
    status,
    source,  -- alignments, junctions, gct, a mixture of those (mixed), rmats, vast-tools or table
    samples,  -- how many samples have evidence on the exon
    inclusion as inclusion_reads,
    exclusion as exclusion_reads,
    junction as junction_reads,
    body as body_reads,
    upstream as upstream_reads,
    downstream as downstream_reads
from chosen
