-- One row per occurrence of a motif in a region of an exon, outside the splice-site windows.
-- key: exon_id, region, motif_id, chrom_start
with hits as (
    select
        region_hits.exon_id,
        region_hits.region,
        chrom,
        chrom_start as region_start,
        chrom_end as region_end,
        strand,
        unnest(motif_ids) as motif_id,
        unnest(offsets) as region_offset,
        unnest(weights) as conservation,
        unnest(are_scored) as is_scored
    from region_hits
    join regions using (exon_id, region)
)

select
    exon_id,
    region,
    motif_id,
    word,
    motif_group,
    kind,
    chrom,
    if(strand = '-', region_end - region_offset - len(word), region_start + region_offset)::integer
        as chrom_start,
    (chrom_start + len(word))::integer as chrom_end,
    strand,
    region_offset,  -- the hit's first base, from the region's first in transcript order
    conservation,  -- C, the mean conservation weight of the hit's bases; 1 with no weights
    is_scored  -- false for a predicted hit that overlaps a known one
from hits
join motifs using (motif_id)
