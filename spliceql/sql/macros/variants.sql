-- The id of an alternate allele, spelt as its file has it; chrom:pos if its alleles are not known.
create macro variant_id(chrom, pos, ref, alt) as
    concat_ws(':', chrom, pos, ref, alt);
