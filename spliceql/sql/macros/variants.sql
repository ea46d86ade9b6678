-- The id of an alternate allele, spelt as its file has it.
create macro variant_id(chrom, pos, ref, alt) as
    chrom || ':' || pos || ':' || ref || ':' || alt;
