-- One row per exon and tissue that a plain or vast-tools inclusion table measures.
-- key: exon_id, tissue
-- internal
create table table_levels (
    exon_id text,
    chrom text,
    chrom_start integer,
    chrom_end integer,
    strand text,
    source text,  -- the kind of file: table or vast-tools
    tissue text,  -- the column's name
    psi double  -- from 0 to 1; NULL for an exon that is listed, but measured nowhere
);
