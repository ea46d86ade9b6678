-- One row per sample and distinct alignment, as stored: `reads` shows them with names and introns.
-- internal
create table alignment_shapes (
    sample text,
    contig integer,  -- the contig's place in the file's header
    chrom_start integer,
    span integer,  -- bases of the genome from the first aligned base to the last
    is_reverse boolean,  -- whether the read lies on the reverse strand; for a second mate, the opposite
    chain integer,  -- its row of alignment_chains, or NULL if it is not spliced
    copies integer  -- reads with this shape
);
