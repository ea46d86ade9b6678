-- The strand of the transcript that a read came from, by the library type. NULL if unstranded.
create macro library_strand(library_type, is_reverse) as
    case
        when library_type in ('forward', 'reverse')
            then if(is_reverse = (library_type = 'forward'), '-', '+')
    end;

-- A junction's strand: as its file states, else by the library type, else as the annotation or motif has it.
create macro junction_strand(stated_strand, library_type, is_reverse, expected_strand) as
    coalesce(stated_strand, library_strand(library_type, is_reverse), expected_strand);

-- Whether something on this strand, which may be unknown, can belong to an exon or gene on that one.
create macro strands_agree(strand, other) as
    coalesce(strand = other, true) or other = '.';

-- The stretches of `size` bases that an interval touches. They turn a join on overlap into a join on equality.
create macro bins(chrom_start, chrom_end, size) as
    range(chrom_start // size, (chrom_end - 1) // size + 1)::integer[];

-- Whether a junction is of an exon's gene: it uses one of the gene's splice sites, or is new and lies within the gene. For an exon with no gene, any is.
create macro is_of_gene(chrom_start, chrom_end, is_annotated, gene_start, gene_end, gene_sites) as
    gene_start is null
    or list_contains(gene_sites, chrom_start)
    or list_contains(gene_sites, chrom_end)
    or (not is_annotated and chrom_start > gene_start and chrom_end < gene_end);
