-- One row per annotated transcript.
-- key: transcript_id, gene_id, chrom, strand
create table transcripts (
    transcript_id text,
    gene_id text,
    gene_name text,  -- the gene's symbol; NULL if the annotation gives none
    gene_type text,  -- the gene's biotype, such as protein_coding; NULL if the annotation gives none
    chrom text,
    chrom_start integer,
    chrom_end integer,
    strand text,  -- + or -; . for a single exon of unknown strand
    exon_count integer  -- its exons
);
