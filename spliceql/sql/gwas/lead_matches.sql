-- One row per association and variant that has its name or its position. `leads` chooses.
-- stored
-- internal
with names as (
    select distinct association_id, unnest([snp_id, current_id]) as name from associations
),

named_variants as (
    select unnest(string_split(id, ';')) as name, * from linkage_variants
),

matches as (
    select association_id, 'id' as matched_by, named_variants.* exclude (name)
    from named_variants
    join names using (name)
    union all by name
    select associations.association_id, 'position' as matched_by, linkage_variants.*
    from linkage_variants
    join associations using (chrom, pos)
)

select distinct
    association_id,
    matched_by,  -- id or position
    chrom, pos, id, ref, alt, alt_frequency, maf, is_phased
from matches
