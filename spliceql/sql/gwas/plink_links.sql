-- One row per pair of the PLINK tables that is linked closely enough, in each direction.
-- internal
with either_way as (
    select *, true as is_forward from plink_pairs
    union all
    select *, false from plink_pairs
),

linked as (
    select
        pair.chrom, r2, d_prime, is_phased,
        if(is_forward, a, b) as lead,
        if(is_forward, b, a) as proxy,
        case list_sort(string_split(phase, '/'))
            when list_sort([a.ref || b.ref, a.alt || b.alt]) then 1
            when list_sort([a.ref || b.alt, a.alt || b.ref]) then -1
        end as sign
    from either_way as pair
    join plink_variants as a
        on a.chrom = pair.chrom and a.pos = pos_a and a.id is not distinct from id_a
    join plink_variants as b
        on b.chrom = pair.chrom and b.pos = pos_b and b.id is not distinct from id_b
    where r2 >= setting('linkage.min_r2') and abs(pos_a - pos_b) <= setting('linkage.window')
)

select
    chrom,
    lead.pos as lead_pos,  -- the position of the variant taken as the lead
    lead.ref as lead_ref,  -- its reference allele
    lead.alt as lead_alt,  -- its alternate allele
    proxy.pos as pos,
    proxy.id as id,  -- the name of the variant linked to it
    proxy.ref as ref,
    proxy.alt as alt,
    proxy.maf as maf,  -- that variant's minor allele frequency
    r2,
    sign,  -- 1 if ALT travels with the lead's ALT, -1 if with its REF; NULL if the file does not say
    d_prime,
    is_phased
from linked
