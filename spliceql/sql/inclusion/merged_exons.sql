-- One row per gene and stretch of the union of its exons.
-- stored
-- order: chrom, chrom_start, gene_id
-- internal
with edges as (
    select
        gene_id, chrom, min(strand) as strand,
        list_sort(list(chrom_start)) as starts, list_sort(list(chrom_end)) as ends
    from transcript_exons
    group by gene_id, chrom
),

-- With both in order, no exon is open where the i-th end comes before the next start.
gaps as (
    select *, [i for i in range(1, len(starts)) if ends[i] < starts[i + 1]] as closing
    from edges
)

select
    gene_id,
    chrom,
    unnest([starts[i + 1] for i in list_prepend(0, closing)]) as chrom_start,
    unnest([ends[i] for i in list_append(closing, len(ends))]) as chrom_end,
    strand
from gaps
