-- One row per variant of the PLINK tables. Alleles come from them, the panel or `variants`.
-- key: chrom, pos, id
-- internal
create table plink_variants (
    chrom text,
    pos integer,
    id text,  -- its name there
    ref text,  -- reference allele; NULL if the alleles are not known
    alt text,  -- alternate allele; NULL if the alleles are not known
    maf double  -- the minor allele's frequency
);
