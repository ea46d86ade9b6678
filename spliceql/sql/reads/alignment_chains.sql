-- One row per sample and distinct series of introns that a read skips.
-- internal
create table alignment_chains (
    sample text,
    chain integer,  -- numbers the sample's chains from 1
    contig integer,  -- the contig's place in the file's header
    strand text,  -- + or -, if an XS or ts tag says
    is_reverse boolean,  -- whether the read lies on the reverse strand; for a second mate, the opposite
    introns struct(chrom_start integer, chrom_end integer, is_supported boolean)[],  -- the CIGAR's N operations; supported with reads.min_anchor aligned bases on each side
    reads integer  -- reads with this chain
);
