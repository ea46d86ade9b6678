-- One row per event and sample with a read for it. Each junction's reads count once per junction, so
-- the positions are in units of one junction's. This is a view, so a new sample rebuilds no other's.
-- optional: retention_counts
with legs as (
    select event_id, chrom, strand, unnest(
        case
            when event_type = 'retained_intron' then [[left_end, right_start, 3]]
            when event_type in ('alt5', 'alt3') then [
                if(chrom_start = left_end, [chrom_end, right_start, 1], [left_end, chrom_start, 1]), [left_end, right_start, 3]
            ]
            else [[left_end, exon_start, 1], [exon_end, right_start, 2]] || if(
                event_type = 'cassette', [[left_end, right_start, 3]], [[left_end, other_start, 3], [other_end, right_start, 4]]
            )
        end
    ) as leg  -- a junction's start and end, and its part: 1 and 2 include, 3 and 4 exclude
    from events
),

evidence as (
    select event_id, sample, leg[3] as part, reads
    from legs
    join junction_counts as junction
        on junction.chrom = legs.chrom and junction.chrom_start = leg[1] and junction.chrom_end = leg[2]
    where strands_agree(junction.strand, legs.strand)
    union all
    select event_id, sample, if(site = left_end, 1, 2), reads
    from (select *, unnest([left_end, right_start]) as site from events where event_type = 'retained_intron')
    join retention_counts using (chrom, site, strand)
)

select
    event_id,
    sample,
    sum(reads) filter (part = 1)::bigint as left_reads,  -- on the inclusion form's left junction, or its only one; NULL if none is listed
    sum(reads) filter (part = 2)::bigint as right_reads,  -- on its right junction
    sum(reads) filter (part > 2)::bigint as exclusion_reads  -- on the other form's junctions; NULL if none is listed
from evidence
group by event_id, sample
having sum(reads) > 0
