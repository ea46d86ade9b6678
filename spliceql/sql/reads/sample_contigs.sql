-- One row per sample and contig of its alignment file that has reads and is not skipped.
-- internal
create table sample_contigs (
    sample text,
    contig integer,  -- the contig's place in the file's header
    chrom text
);
