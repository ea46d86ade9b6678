-- One row per variant whose linkage is known: from the PLINK tables if given, else from the panel.
-- any: plink_variants, panel_variants
-- internal
with either as (
    select chrom, pos, id, ref, alt, null::double as alt_frequency, maf, null::boolean as is_phased
    from plink_variants
    union all
    select
        chrom, pos, id, ref, alt,
        alt_count / called_count,
        least(alt_count, called_count - alt_count) / called_count,
        is_phased
    from panel_variants
    where not exists (from plink_variants)
)

select
    chrom,
    pos,
    id,  -- the file's names for it
    ref,
    alt,
    alt_frequency,  -- the share of the panel's haplotypes that carry ALT
    maf,  -- the frequency of the rarer of ALT and the rest
    is_phased  -- whether the panel's calls are phased
from either
