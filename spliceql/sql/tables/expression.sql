-- One row per gene and tissue that the expression table measures.
-- key: gene_id, gene_name, tissue
create table expression (
    gene_id text,  -- without its version; NULL if neither the table nor the annotation gives one
    gene_name text,  -- the gene's symbol, which several ids may share; NULL if neither gives one
    tissue text,
    value double  -- in the table's own unit, such as TPM
);
