-- One row per internal or listed exon: the annotated exons before and after it in the transcript.
-- They are those of most transcripts, then the nearest. On a side where no transcript joins it to
-- another exon, it takes the exon that its gene's transcripts have last before it, or first after.
-- key: exon_id
-- stored
-- optional: transcript_exons
with wanted as (
    select exon_id, chrom, chrom_start, chrom_end, strand from exon_spans where is_internal or is_listed
),

joined as (
    select exon_id, true as is_left, left_start as near_start, left_end as near_end
    from wanted join transcript_exons using (chrom, chrom_start, chrom_end, strand)
    where left_end < chrom_start
    union all
    select exon_id, false, right_start, right_end
    from wanted join transcript_exons using (chrom, chrom_start, chrom_end, strand)
    where right_start > chrom_end
),

around as (
    select exon.exon_id, other.chrom_end < exon.chrom_start as is_left, other.chrom_start, other.chrom_end
    from exon_genes as exon
    semi join (from exon_spans where is_listed and not is_internal) using (exon_id)
    join transcript_exons as other using (gene_id, chrom, strand)
    where (other.chrom_end < exon.chrom_start and coalesce(other.right_end >= exon.chrom_start, true))
        or (other.chrom_start > exon.chrom_end and coalesce(other.left_start <= exon.chrom_end, true))
),

candidates as (
    select *, count(*) as transcripts
    from (select *, true as is_joined from joined union all select *, false from around)
    group by all
),

chosen as (
    select
        exon_id,
        arg_max([near_start, near_end], (is_joined, transcripts, near_end, near_start))
            filter (is_left) as on_left,
        arg_max([near_start, near_end], (is_joined, transcripts, -near_start, -near_end))
            filter (not is_left) as on_right
    from candidates
    group by exon_id
)

select
    exon_id,
    if(strand = '-', on_right, on_left)[1] as upstream_start,  -- first base of the exon before, 0-based
    if(strand = '-', on_right, on_left)[2] as upstream_end,  -- one past its last; NULL if there is none
    if(strand = '-', on_left, on_right)[1] as downstream_start,  -- first base of the exon after, 0-based
    if(strand = '-', on_left, on_right)[2] as downstream_end  -- one past its last; NULL if there is none
from wanted
left join chosen using (exon_id)
