-- One row per gene and stretch of the union of its exons.
-- stored
-- order: chrom, chrom_start, gene_id
-- internal
with marked as (
    select
        *,
        coalesce(chrom_start > max(chrom_end) over (along rows between unbounded preceding and 1 preceding), true) as opens
    from (select distinct gene_id, chrom, strand, chrom_start, chrom_end from transcript_exons)
    window along as (partition by gene_id, chrom order by chrom_start, chrom_end, strand)
),

numbered as (
    select
        *,
        sum(opens::integer) over (partition by gene_id, chrom order by chrom_start, chrom_end, strand) as stretch
    from marked
)

select
    gene_id,
    chrom,
    min(chrom_start) as chrom_start,
    max(chrom_end) as chrom_end,
    min(strand) as strand
from numbered
group by gene_id, chrom, stretch
