-- One row per pair of variants in the PLINK tables of linkage.
-- internal
create table plink_pairs (
    chrom text,
    pos_a integer,  -- the first variant's position
    id_a text,  -- its name
    ref_a text,  -- its REF allele, if the file says
    alleles_a text,  -- its two alleles in any order, as A/G, if the file says
    maf_a double,  -- its minor allele's frequency, if the file says
    pos_b integer,  -- the second variant's position
    id_b text,  -- its name
    ref_b text,  -- its REF allele, if the file says
    alleles_b text,  -- its two alleles in any order, if the file says
    maf_b double,  -- its minor allele's frequency, if the file says
    r2 double,  -- the squared correlation
    d_prime double,  -- the size of D', if the file says
    is_phased boolean,  -- whether r2 is that of haplotypes, and not of genotypes
    phase text  -- the alleles that travel together, as AG/CT, if the file says
);
