-- One row per sample and distinct alignment of the reads that count.
select
    sample,
    contigs.chrom,
    shapes.chrom_start,
    shapes.chrom_start + shapes.span as chrom_end,
    coalesce(
        chains.strand, library_strand(library_type, shapes.is_reverse)
    ) as strand,  -- the transcript's, by an XS or ts tag, else by the library type; NULL if unknown
    shapes.is_reverse,
    coalesce(chains.introns, []) as introns,
    shapes.copies
from alignment_shapes as shapes
join sample_contigs as contigs using (sample, contig)
join libraries using (sample)
left join alignment_chains as chains using (sample, chain)
