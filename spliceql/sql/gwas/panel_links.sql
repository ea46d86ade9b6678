-- One row per lead and panel variant linked to it. `ld_proxies` is the readable form.
-- internal
create table panel_links (
    chrom text,
    lead_pos integer,  -- the lead's position
    lead_ref text,  -- its reference allele
    lead_alt text,  -- its alternate allele
    pos integer,
    id text,  -- the file's names for the linked variant
    ref text,
    alt text,
    alt_frequency double,  -- the share of the panel's haplotypes that carry ALT
    r2 double,  -- the squared correlation with the lead
    sign tinyint,  -- 1 if ALT travels with the lead's ALT, -1 if with its REF
    d_prime double,  -- the size of D'; NULL without phase
    is_phased boolean  -- whether r2 is that of haplotypes, and not of genotypes
);
