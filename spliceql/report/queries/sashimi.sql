-- The reads at one exon
-- Coverage and junction reads in up to six tissues, from highest inclusion to lowest. Introns are drawn short.
select
    exon_id, gene_name, strand, chrom_start, chrom_end,
    upstream_start, upstream_end, downstream_start, downstream_end
from exons join exon_neighbours using (exon_id)
where exon_id = $exon;

with locus as (
    select
        chrom,
        least(chrom_start, upstream_start, downstream_start) as first_base,
        greatest(chrom_end, upstream_end, downstream_end) as last_base
    from exons join exon_neighbours using (exon_id)
    where exon_id = $exon
)
select tissue, any_value(eil) as eil, reads.chrom_start, reads.chrom_end, introns, sum(copies) as copies
from reads
join locus on reads.chrom = locus.chrom and chrom_start < last_base and chrom_end > first_base
join samples using (sample)
left join (select tissue, eil from eil where exon_id = $exon) using (tissue)
group by all
order by eil desc nulls last, tissue
