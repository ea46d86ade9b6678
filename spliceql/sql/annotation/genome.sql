-- One row per contig of the genome. Its bases are kept, unpacked, in the store.
-- key: chrom
-- internal
create table genome (
    chrom text,
    length integer,  -- bases
    file_offset bigint  -- where its bases start in the unpacked FASTA
);
