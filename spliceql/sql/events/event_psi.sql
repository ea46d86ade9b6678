-- One row per event and sample with a read for it: the share of transcripts that take the inclusion
-- form, from junction reads or from rMATS's counts. Plain and vast-tools tables give no rows: see eil.
-- key: event_id, sample, source
-- any: event_counts, table_events
-- optional: samples
with evidence as (
    select
        event_id, event_type, gene_id, gene_name, sample, tissue, kind as source,
        coalesce(left_reads, 0) + coalesce(right_reads, 0) as inclusion_reads,
        coalesce(other_reads, 0) as exclusion_reads,
        if(event_type in ('alt5', 'alt3'), 1, 2)::double as inclusion_positions,
        if(event_type = 'mutually_exclusive', 2, 1)::double as exclusion_positions,
        case
            when event_type = 'retained_intron' and left_reads + right_reads is null then 'needs alignments'
            when kind = 'gct' and not is_annotated and (other_reads is null or inclusion_reads = 0)
                then 'junction not listed'
            when event_type in ('alt5', 'alt3') then eil_status(inclusion_reads + exclusion_reads, 0, 0, 0, true)
            else eil_status(inclusion_reads + exclusion_reads, 0, coalesce(left_reads, 0), coalesce(right_reads, 0), true)
        end as status
    from event_counts
    join samples using (sample)
    union all
    select
        event_id, event_type, gene_id, gene_name, sample, tissue, 'rmats', inclusion, exclusion, inclusion_length, exclusion_length,
        if(inclusion_length * exclusion_length > 0, eil_status(inclusion + exclusion, 0, 0, 0, true), 'too few reads')
    from table_events
)

select
    event_id,
    event_type,
    gene_id,
    gene_name,
    sample,
    tissue,
    if(status = 'measured', inclusion_level(inclusion_reads, exclusion_reads, inclusion_positions, exclusion_positions), null)
        as psi,  -- from 0 to 1; NULL unless the status is measured
    if(status = 'measured', inclusion_lower(inclusion_reads, exclusion_reads, inclusion_positions, exclusion_positions), null)
        as psi_lower,  -- the lower end of its interval, from the sampling of reads
    if(status = 'measured', inclusion_upper(inclusion_reads, exclusion_reads, inclusion_positions, exclusion_positions), null)
        as psi_upper,  -- the upper end
    status,  -- measured, or why not: too few reads, unbalanced edges, needs alignments, junction not listed
    source,  -- alignments, junctions, gct or rmats
    inclusion_reads,  -- reads of the inclusion form, summed over its junctions or a retained intron's edges
    exclusion_reads,  -- reads of the other form
    inclusion_positions,  -- what inclusion_reads is divided by: the form's junctions, or rMATS's IncFormLen
    exclusion_positions  -- the same for exclusion_reads
from evidence
