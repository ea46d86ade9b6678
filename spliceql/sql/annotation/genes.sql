-- One row per gene and contig: an id that lies on both X and Y has two.
-- key: gene_id, chrom
select
    gene_id,
    coalesce(min(gene_name), gene_id) as gene_name,  -- the gene's symbol, else its id
    min(gene_type) as gene_type,
    chrom,
    min(chrom_start) as chrom_start,
    max(chrom_end) as chrom_end,
    arg_max(strand, (exon_count, strand)) as strand,  -- that of its transcript with most exons
    count(*)::integer as transcripts  -- its transcripts
from transcripts
group by gene_id, chrom
