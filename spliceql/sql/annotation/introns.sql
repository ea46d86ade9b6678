-- One row per gene and annotated intron. Exons that touch have none between them.
-- key: gene_id, chrom, chrom_start, chrom_end, strand
-- order: chrom, chrom_start
-- stored
select
    gene_id,
    chrom,
    chrom_end as chrom_start,
    right_start as chrom_end,
    strand,
    count(*)::integer as transcripts  -- the gene's transcripts that have it
from transcript_exons
where right_start > transcript_exons.chrom_end
group by gene_id, chrom, transcript_exons.chrom_end, right_start, strand
