-- One row per gene and junction within it that has the reads to form events.
-- key: gene_id, chrom, chrom_start, chrom_end
-- stored
-- internal
with supported as (
    select chrom, chrom_start, chrom_end, strand, max(reads) as reads
    from junction_counts
    where reads >= setting('annotation.min_junction_reads')
    group by all
),

binned_genes as (
    select gene_id, chrom, chrom_start, chrom_end, strand, unnest(bins(chrom_start, chrom_end, 65536)) as bin
    from genes
),

in_genes as (
    select gene.gene_id, gene.chrom, junction.chrom_start, junction.chrom_end, gene.strand, max(reads) as reads
    from supported as junction
    join binned_genes as gene on gene.chrom = junction.chrom and gene.bin = junction.chrom_start // 65536
    where gene.chrom_start < junction.chrom_start and junction.chrom_end < gene.chrom_end
        and coalesce(junction.strand = gene.strand, gene.strand <> '.')
    group by all
)

select
    gene_id,
    chrom,
    chrom_start,
    chrom_end,
    strand,
    in_genes.reads,  -- in the sample that has most
    introns.gene_id is not null as is_annotated  -- a transcript of the gene has it
from in_genes
left join introns using (gene_id, chrom, chrom_start, chrom_end, strand)
qualify in_genes.reads >= setting('annotation.min_junction_share') * greatest(
    max(in_genes.reads) over (partition by gene_id, chrom, chrom_start),
    max(in_genes.reads) over (partition by gene_id, chrom, chrom_end)
)
