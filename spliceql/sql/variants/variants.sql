-- One row per alternate allele of the input `variants`, however many of its lines list it.
-- key: variant_id
create table variants (
    variant_id text,
    chrom text,
    pos integer,
    ref text,
    alt text,
    id text,  -- the VCF's ID field, such as an rsID
    status text  -- scored, or the one reason why not, such as far_from_exons or reference_mismatch
);
