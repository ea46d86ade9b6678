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

-- The exons that a read passes through whole: it supports the intron on each side of them.
create macro enclosed_exons(introns) as [
    {chrom_start: introns[i].chrom_end, chrom_end: introns[i + 1].chrom_start}
    for i in range(1, len(introns)) if introns[i].is_supported and introns[i + 1].is_supported
];
