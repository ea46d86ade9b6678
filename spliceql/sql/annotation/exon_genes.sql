-- One row per exon and gene that has it. An unannotated exon takes the genes that it overlaps on
-- its strand; one outside every gene has no row.
-- key: exon_id, gene_id
-- order: chrom, chrom_start
-- stored
-- optional: transcript_exons, genes
with memberships as (
    select gene_id, chrom, chrom_start, chrom_end, strand, count(*) as transcripts
    from transcript_exons
    group by all
    union all
    select genes.gene_id, exon.chrom, exon.chrom_start, exon.chrom_end, exon.strand, 0
    from exon_spans as exon
    join genes on genes.chrom = exon.chrom and genes.strand = exon.strand
        and genes.chrom_start < exon.chrom_end and exon.chrom_start < genes.chrom_end
    where not exon.is_annotated
)

select
    span_id(chrom, exon.chrom_start, exon.chrom_end, exon.strand) as exon_id,
    gene_id,
    genes.gene_name,
    chrom,
    exon.chrom_start,
    exon.chrom_end,
    exon.strand,
    exon.transcripts::integer as transcripts,  -- the gene's transcripts that have the exon
    row_number() over (
        partition by chrom, exon.chrom_start, exon.chrom_end, exon.strand
        order by exon.transcripts desc, genes.transcripts desc, gene_id
    ) = 1 as is_primary  -- of the exon's genes, the one in which most transcripts have it
from memberships as exon
join genes using (gene_id, chrom)
