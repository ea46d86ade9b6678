-- One row per sample, intron and what is known of its strand, from every kind of file.
-- internal
create table sample_junctions (
    sample text,
    chrom text,
    chrom_start integer,
    chrom_end integer,
    stated_strand text,  -- by the reads' XS or ts tags, or by the junction file
    is_reverse boolean,  -- whether the reads lie on the reverse strand; NULL in a junction file
    expected_strand text,  -- by the annotation, else, if none is stated, by the intron's motif
    is_annotated boolean,  -- whether the annotation has this intron
    is_listed boolean,  -- whether it comes from a GCT, whose list of junctions is fixed
    reads bigint  -- reads that support the junction, which may be 0
);
