-- One row per internal or table-listed exon: what it takes to count its reads.
-- order: chrom, chrom_start, chrom_end, strand
-- stored
-- optional: exon_genes, genes
-- internal
with wanted as (
    select exon_id, chrom, chrom_start, chrom_end, strand
    from exon_spans
    where is_internal or is_listed
),

overlapped as (
    select distinct chrom, chrom_start, chrom_end, strand, true as overlaps_another
    from (select * exclude (exon_id), unnest(bins(chrom_start, chrom_end, 512)) as bin from wanted) as exon
    semi join (select *, unnest(bins(chrom_start, chrom_end, 512)) as bin from exon_spans) as other
        on other.chrom = exon.chrom and other.bin = exon.bin
        and other.chrom_start < exon.chrom_end and other.chrom_end > exon.chrom_start
        and (other.chrom_start != exon.chrom_start or other.chrom_end != exon.chrom_end or other.strand != exon.strand)
),

of_genes as (
    select exon_id, list(gene_id) as gene_ids, min(genes.chrom_start) as gene_start, max(genes.chrom_end) as gene_end
    from exon_genes
    semi join wanted using (exon_id)
    join genes using (gene_id, chrom)
    group by exon_id
)

select
    exon_id,
    chrom,
    chrom_start,
    chrom_end,
    strand,
    overlaps_another is not null as overlaps_another,  -- whether a different exon or a retained intron, on either strand, shares a base with it
    list_sort(gene_ids) as gene_ids,  -- its genes; NULL if it has none
    gene_start,  -- where the first of them starts
    gene_end  -- where the last of them ends
from wanted
left join overlapped using (chrom, chrom_start, chrom_end, strand)
left join of_genes using (exon_id)
