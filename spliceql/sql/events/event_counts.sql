-- One row per event and sample with a read for it: the reads on each form's junctions. It is a view,
-- so that a new sample, which may bring new events, rebuilds nothing of the others.
-- optional: retention_counts
-- internal
with legs as (
    select
        event_id, event_type, gene_id, gene_name, is_annotated, chrom, strand,
        unnest(case
            when event_type = 'retained_intron' then [event_leg('other', left_end, right_start)]
            when event_type in ('alt5', 'alt3') then [
                if(chrom_start = left_end, event_leg('left', chrom_end, right_start), event_leg('left', left_end, chrom_start)),
                event_leg('other', left_end, right_start)
            ]
            else [event_leg('left', left_end, exon_start), event_leg('right', exon_end, right_start)] || if(
                event_type = 'cassette',
                [event_leg('other', left_end, right_start)],
                [event_leg('other', left_end, other_start), event_leg('other', other_end, right_start)]
            )
        end, recursive := true)
    from events
),

edges as (
    select
        event_id, event_type, gene_id, gene_name, is_annotated, chrom, strand,
        unnest(['left', 'right']) as part, unnest([left_end, right_start]) as site
    from events
    where event_type = 'retained_intron'
),

evidence as (
    select event_id, event_type, gene_id, gene_name, is_annotated, sample, part, reads
    from junction_counts as junction
    join legs using (chrom, chrom_start, chrom_end)
    where strands_agree(junction.strand, legs.strand)
    union all
    select event_id, event_type, gene_id, gene_name, is_annotated, sample, part, reads
    from retention_counts
    join edges using (chrom, site, strand)
)

select
    event_id,
    event_type,
    gene_id,
    gene_name,
    is_annotated,
    sample,
    sum(reads) filter (part = 'left')::bigint as left_reads,  -- on the inclusion form's left or only junction, or across a retained intron's left edge; NULL if none is listed
    sum(reads) filter (part = 'right')::bigint as right_reads,  -- the same on the right
    sum(reads) filter (part = 'other')::bigint as other_reads  -- on the other form's junctions; NULL if none is listed
from evidence
group by all
having sum(reads) > 0
