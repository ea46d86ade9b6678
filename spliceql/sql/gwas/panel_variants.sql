-- One row per ALT allele of the reference panel. Its haplotypes are stored beside it, as bitsets.
create table panel_variants (
    chrom text,
    pos integer,
    id text,  -- the ID field, which may hold several names
    ref text,
    alt text,
    alt_count integer,  -- haplotypes that carry ALT
    called_count integer,  -- haplotypes whose allele is known
    is_phased boolean  -- whether its calls are phased
);
