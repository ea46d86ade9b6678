-- One row per distinct exon, annotated or listed in an inclusion table. Its gene is the one in which
-- most transcripts have it, and NULL outside every gene; exon_genes lists them all.
-- key: exon_id
-- order: chrom, chrom_start
-- stored
-- optional: constitutive_exons
select
    exon_id,
    gene.gene_id,
    gene.gene_name,
    exon.chrom,
    exon.chrom_start,
    exon.chrom_end,
    exon.strand,
    exon.chrom_end - exon.chrom_start as length,  -- bases
    exon.is_internal,
    exon_id in (select exon_id from constitutive_exons) as is_constitutive,  -- see constitutive_exons
    exon.is_annotated,
    exon.is_listed
from exon_spans as exon
left join (from exon_genes where is_primary) as gene using (exon_id)
