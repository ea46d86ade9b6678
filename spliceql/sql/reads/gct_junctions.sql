-- One row per sample and junction of the GCT, as the file has it.
-- internal
create table gct_junctions (
    sample text,
    contig text,  -- the contig, as the file names it
    chrom_start integer,
    chrom_end integer,
    strand text,  -- + or -, if the file says
    reads bigint  -- reads, which may be 0
);
