-- One row per exon and sample with any evidence: its inclusion level, from reads or from a table.
-- key: exon_id, sample, source
-- any: exon_counts, table_inclusion
-- optional: samples
with evidence as (
    select
        exon_id, sample, tissue, kind as source, null::double as given,
        eil_status(junction_reads, body_reads, upstream_reads, downstream_reads, is_skip_visible) as status,
        inclusion_reads, exclusion_reads, junction_reads, body_reads, upstream_reads, downstream_reads,
        inclusion_positions, exclusion_positions, is_skip_visible
    from exon_counts
    join samples using (sample)
    union all by name
    select
        exon_id, sample, tissue, source, psi as given,
        case
            when inclusion is not null then eil_status(inclusion + exclusion, 0, 0, 0, true)
            when psi is null then 'no value in table'
            else 'measured'
        end as status,
        inclusion::bigint as inclusion_reads,
        exclusion::bigint as exclusion_reads,
        (inclusion + exclusion)::bigint as junction_reads,
        inclusion_length::double as inclusion_positions,
        exclusion_length::double as exclusion_positions,
        true as is_skip_visible
    from table_inclusion
)

select
    exon_id,
    sample,
    tissue,
    if(status = 'measured', coalesce(
        given, inclusion_level(inclusion_reads, exclusion_reads, inclusion_positions, exclusion_positions)
    ), null) as eil,  -- the share of transcripts that include the exon, 0 to 1; NULL unless the status is measured
    if(status = 'measured' and given is null,
        inclusion_lower(inclusion_reads, exclusion_reads, inclusion_positions, exclusion_positions), null
    ) as eil_lower,  -- the lower end of its interval, from the sampling of reads; NULL if a table gave no counts
    if(status = 'measured' and given is null,
        inclusion_upper(inclusion_reads, exclusion_reads, inclusion_positions, exclusion_positions), null
    ) as eil_upper,  -- the upper end
    status,  -- measured, or why not: too few reads, unbalanced edges, skipping not listed, no value in table
    source,  -- alignments, junctions, gct, table, rmats or vast-tools
    inclusion_reads,  -- reads that show the exon's inclusion
    exclusion_reads,  -- reads with a junction of its gene that jumps it
    junction_reads,  -- the inclusion and exclusion reads that use a junction
    body_reads,  -- reads wholly within it; NULL where they are left out
    upstream_reads,  -- reads with a junction at its acceptor
    downstream_reads,  -- reads with a junction at its donor
    inclusion_positions,  -- positions at which an inclusion read can start
    exclusion_positions,  -- positions at which an exclusion read can start
    is_skip_visible  -- false if a GCT lists no junction that jumps the exon
from evidence
