-- One row per internal or table-listed exon and each of its five regions, in transcript order.
-- With no neighbouring exon on one side, the far region there is empty.
-- key: exon_id, region
-- order: exon_id, region_number
-- stored
-- optional: exon_neighbours
-- check: 0 <= chrom_start and chrom_start <= chrom_end
with sites as (
    select
        exon_id,
        (row_number() over (order by exon_id) - 1)::integer as allele_id,
        chrom,
        strand,
        chrom_start as exon_start,
        chrom_end as exon_end,
        if(strand = '-', downstream_end, upstream_end) as left_end,
        if(strand = '-', upstream_start, downstream_start) as right_start,
        exon_start - left_end as left_intron,
        right_start - exon_end as right_intron,
        greatest(exon_start - near_flank(left_intron), 0) as near_start,
        greatest(least(exon_end + near_flank(right_intron), contigs.length), exon_end) as near_end,
        coalesce(left_end, near_start) as far_start,
        coalesce(right_start, near_end) as far_end
    from exon_spans
    left join exon_neighbours using (exon_id)
    left join contigs using (chrom)
    where is_internal or is_listed
),

from_the_left as (
    select
        sites.*,
        unnest([0, 1, 2, 3, 4]) as place,
        unnest([far_start, near_start, exon_start, exon_end, far_end - far_flank(right_intron)])
            as chrom_start,
        unnest([far_start + far_flank(left_intron), exon_start, exon_end, near_end, far_end])
            as chrom_end,
        unnest([left_intron, left_intron, null, right_intron, right_intron]) as intron_length
    from sites
)

select
    exon_id,
    ['up_up', 'up', 'exon', 'down', 'down_down'][if(strand = '-', 5 - place, place + 1)]
        as region,  -- up_up (beside the previous exon), up, exon, down or down_down (beside the next exon)
    chrom,
    chrom_start::integer as chrom_start,
    chrom_end::integer as chrom_end,
    strand,
    intron_length,  -- of the whole intron that holds the region; NULL for the exon, or with no neighbour
    if(strand = '-', 4 - place, place) as region_number,  -- 0 for up_up to 4 for down_down
    allele_id  -- numbers the exon's reference allele, from 0 in the order of exon_id
from from_the_left
