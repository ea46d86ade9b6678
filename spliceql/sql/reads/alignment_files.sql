-- One row per alignment file: what the one pass over it found.
-- internal
create table alignment_files (
    sample text,
    format text,  -- BAM, CRAM or SAM
    is_paired boolean,  -- whether most reads have a mate
    read_lengths integer[],  -- evenly spaced quantiles of the reads' lengths without their clips
    contigs struct(contig integer, name text, length integer, reads bigint)[],  -- the header's contigs that have reads
    dropped struct(reason text, reads bigint)[]  -- the records that do not count
);
