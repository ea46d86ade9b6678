-- One row per internal or table-listed exon: what it takes to count its reads.
-- key: exon_id
-- order: chrom, chrom_start
-- stored
-- optional: exon_genes, genes, introns
with overlapping as (
    select
        exon_id, chrom, chrom_start, chrom_end, strand, is_internal or is_listed as is_wanted,
        coalesce(max(chrom_end) over (along rows between unbounded preceding and 1 preceding) > chrom_start, false)
            or coalesce(lead(chrom_start) over along < chrom_end, false) as overlaps_another
    from exon_spans
    window along as (partition by chrom order by chrom_start, chrom_end, strand)
),

sites as (
    select gene_id, chrom, list(site) as sites
    from (select distinct gene_id, chrom, unnest([chrom_start, chrom_end]) as site from introns)
    group by all
),

of_genes as (
    select
        exon_id,
        min(genes.chrom_start) as gene_start,
        max(genes.chrom_end) as gene_end,
        list_sort(flatten(list(sites))) as gene_sites
    from exon_genes
    join genes using (gene_id, chrom)
    left join sites using (gene_id, chrom)
    where exon_id in (select exon_id from overlapping where is_wanted)
    group by exon_id
)

select
    exon_id,
    chrom,
    chrom_start,
    chrom_end,
    strand,
    overlaps_another,  -- whether a different exon or a retained intron, on either strand, shares a base with it
    gene_start,  -- where the first of its genes starts; NULL if it has none
    gene_end,  -- where the last of them ends
    gene_sites  -- the starts and ends of their introns
from overlapping
left join of_genes using (exon_id)
where is_wanted
