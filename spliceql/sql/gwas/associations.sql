-- One row per association of the GWAS table. A row that names several SNPs gives one for each.
-- key: association_id
create table associations (
    association_id integer,  -- the association's number, in the order of the GWAS table
    source_row integer,  -- its row of the GWAS table, from 1
    trait text,  -- the trait, in the study's words
    mapped_trait text,  -- the trait, in the Catalog's ontology
    pubmed_id text,  -- the study's PubMed id
    snp text,  -- the SNP, as the GWAS table names it
    snp_id text,  -- its rsID, or any other name that is not a position
    current_id text,  -- the rsID that it has had since any merge
    chrom text,  -- its chromosome, by the GWAS table
    pos integer,  -- its position on the GWAS table's assembly, which may not be the project's
    position_source text,  -- catalog (the column CHR_POS) or typed (a name, or a plain list)
    ref text,  -- one allele, where the name is chrom:pos:ref:alt
    alt text,  -- the other
    risk_allele text,  -- the study's risk or effect allele, on either strand
    mlog10_p double,  -- -log10 of the association's p-value
    effect_size double,  -- the odds ratio or beta
    trait_change text  -- increase or decrease: what the risk allele does to a measured trait, or to the odds
);
