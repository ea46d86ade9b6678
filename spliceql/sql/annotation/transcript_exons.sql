-- One row per exon of each transcript. Left and right follow the genome.
create table transcript_exons (
    transcript_id text,
    gene_id text,
    chrom text,
    chrom_start integer,
    chrom_end integer,
    strand text,
    exon_number integer,  -- its place in the transcript, from 1 at the 5' end
    left_start integer,  -- start of the transcript's next exon to the left; NULL if there is none
    left_end integer,  -- end of that exon
    right_start integer,  -- start of the transcript's next exon to the right; NULL if there is none
    right_end integer  -- end of that exon
);
