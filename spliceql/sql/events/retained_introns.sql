-- One row per gene, annotated intron and exon that retains it. That exon runs from the start of the
-- exon before the intron to the end of the one after.
-- stored
-- internal
select distinct
    spliced.gene_id,
    spliced.chrom,
    spliced.chrom_end as chrom_start,
    spliced.right_start as chrom_end,
    spliced.strand,
    spliced.chrom_start as exon_start,  -- first base of the retaining exon, 0-based
    spliced.right_end as exon_end  -- one past its last
from transcript_exons as spliced
semi join transcript_exons as whole
    on whole.gene_id = spliced.gene_id and whole.chrom = spliced.chrom and whole.strand = spliced.strand
    and whole.chrom_start = spliced.chrom_start and whole.chrom_end = spliced.right_end
where spliced.chrom_end < spliced.right_start
