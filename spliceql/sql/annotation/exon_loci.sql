-- One row per exon: its locus, a run of genes and exons that overlap on either strand. Folds are
-- split by locus, so that nothing of one gene lies on both sides.
-- key: exon_id
-- stored
-- optional: genes
with padded as (
    select
        exon_id,
        chrom,
        if(gene.exon_id is not null, 0, setting('annotation.locus_margin') // 2) as margin,
        greatest(chrom_start - margin, 0)::bigint as span_start,
        chrom_end::bigint + margin as span_end
    from exon_spans
    left join (select exon_id from exon_genes where is_primary) as gene using (exon_id)
),

spans as (
    select exon_id, chrom, span_start, span_end from padded
    union all
    select null, chrom, chrom_start, chrom_end from genes
),

reached as (
    select *, max(span_end) over (
        partition by chrom order by span_start range between unbounded preceding and 1 preceding
    ) as reach
    from spans
),

opened as (
    select *, max(span_start) filter (reach is null or reach <= span_start)
        over (partition by chrom order by span_start) as locus_start
    from reached
)

select
    exon_id,
    chrom || ':' || (locus_start + 1) as locus_id  -- chrom:first base of the locus
from opened
where exon_id is not null
