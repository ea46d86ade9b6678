-- One row per gene and retained-intron event: those annotated, and each new junction inside an
-- annotated exon, with the shortest such exon.
-- optional: observed_introns
-- internal
select
    gene_id,
    chrom,
    strand,
    exon_start,
    exon_end,
    chrom_start as left_end,  -- first base of the intron, 0-based
    chrom_end as right_start,  -- one past its last
    true as is_annotated  -- both forms are in the annotation
from retained_introns
union all
select gene_id, chrom, strand, exon.chrom_start, exon.chrom_end, junction.chrom_start, junction.chrom_end, false
from observed_introns as junction
join transcript_exons as exon using (gene_id, chrom, strand)
where not junction.is_annotated and exon.chrom_start < junction.chrom_start and junction.chrom_end < exon.chrom_end
qualify row_number() over (
    partition by gene_id, chrom, junction.chrom_start, junction.chrom_end
    order by exon.chrom_end - exon.chrom_start, exon.chrom_start
) = 1
