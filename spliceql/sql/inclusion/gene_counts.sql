-- One row per alignment file and gene with a read. A read counts once for each gene that it is in.
-- partition: sample
-- order: gene_id, chrom
with numbered as materialized (  -- this query sees one sample at a time
    -- Millions of reads group faster by a number than by the gene's id.
    select row_number() over () as stretch, gene_id, chrom, contig, chrom_start, chrom_end, strand
    from merged_exons
    join sample_contigs using (chrom)
),

stretches as (
    select *, unnest(bins(chrom_start, chrom_end, 1024)) as bin from numbered
),

-- A read that is not spliced is where its middle is.
in_stretches as (
    select stretch, is_reverse, sum(copies) as reads
    from (select *, chrom_start + (span >> 1) as middle from alignment_shapes where chain is null) as shapes
    join stretches on stretches.contig = shapes.contig and bin = middle >> 10
        and middle >= stretches.chrom_start and middle < stretches.chrom_end
    group by all
),

unspliced as (
    select gene_id, chrom, reads
    from in_stretches
    join numbered using (stretch)
    where strands_agree(library_strand((select library_type from libraries), is_reverse), strand)
),

-- A spliced read is where the bases beside its introns are.
spliced as (
    select distinct gene_id, chrom, chain, reads
    from (
        select *, unnest(flatten([[i.chrom_start - 1, i.chrom_end] for i in introns])) as base
        from alignment_chains
    ) as chains
    join stretches on stretches.contig = chains.contig and bin = base // 1024
        and base >= chrom_start and base < chrom_end
    where strands_agree(
        coalesce(chains.strand, library_strand((select library_type from libraries), is_reverse)), stretches.strand
    )
)

select
    (select sample from libraries) as sample,
    gene_id,
    chrom,
    sum(reads)::bigint as reads  -- reads in the gene's exons
from (from unspliced union all select gene_id, chrom, reads from spliced)
group by gene_id, chrom
