-- Comments for the columns that many relations share. A relation's own comment comes first.
create table columns (
    chrom text,  -- contig, named as in the genome, else as in the annotation
    chrom_start integer,  -- first base, 0-based
    chrom_end integer,  -- one past the last base, 0-based
    strand text,  -- + or -
    pos integer,  -- position, 1-based as in VCF
    ref text,  -- reference allele, on the forward strand
    alt text,  -- alternate allele, on the forward strand
    gene_id text,  -- the annotation's id of the gene
    gene_name text,  -- the gene's symbol
    transcript_id text,  -- the annotation's id of the transcript
    exon_id text,  -- chrom:first-last:strand, 1-based and inclusive as in a genome browser
    variant_id text,  -- chrom:pos:ref:alt
    sample text,  -- the sample's name
    tissue text  -- the tissue's name
);
