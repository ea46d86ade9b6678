-- One row per gene and tissue that has alignment files: its expression, with the samples pooled.
-- key: gene_id, tissue
-- stored
with lengths as (
    select gene_id, chrom, sum(chrom_end - chrom_start) as exonic_length
    from merged_exons
    group by all
),

-- One id on both X and Y is one gene with one length.
by_id as (
    select gene_id, min(gene_name) as gene_name, max(exonic_length)::integer as exonic_length
    from genes
    join lengths using (gene_id, chrom)
    group by gene_id
),

totals as (
    select tissue, sum(reads)::bigint as total_reads
    from libraries
    join samples using (sample)
    group by tissue
),

counts as (
    select gene_id, tissue, sum(reads)::bigint as reads
    from gene_counts
    join samples using (sample)
    group by all
)

select
    gene_id,
    gene_name,
    tissue,
    1e9 * coalesce(counts.reads, 0) / total_reads / exonic_length as rpkm,  -- reads per thousand bases of exon and million reads counted
    coalesce(counts.reads, 0) as reads,  -- reads in the gene's exons
    exonic_length,  -- bases in the union of its exons
    total_reads  -- reads counted in the tissue's samples
from by_id
cross join totals
left join counts using (gene_id, tissue)
