-- One row per kind of position in the GWAS table: whether it is on the panel's assembly.
-- rsIDs decide where there are any in common. Else far more positions must fall on a panel
-- variant than would by chance.
-- key: position_source
-- stored
with density as (
    select chrom, pos // 10000 as stretch, count(*) / 10000 as chance
    from linkage_variants
    group by all
),

places as (
    select
        position_source,
        associations.chrom,
        associations.pos,
        bool_or(matched_by = 'id') as is_named,
        -- Sources differ by a base on where an indel is.
        bool_or(
            matched_by = 'id' and lead_matches.chrom = associations.chrom
            and abs(lead_matches.pos - associations.pos) <= 1
        ) as agrees,
        bool_or(matched_by = 'position') as is_hit
    from associations
    left join lead_matches using (association_id)
    where position_source is not null
    group by all
),

evidence as (
    select
        position_source,
        count(*) filter (is_named) as named,
        count(*) filter (agrees) as agreeing,
        count(chance) as covered,
        count(*) filter (is_hit) as hits,
        coalesce(stable_sum(chance), 0) as expected_hits
    from places
    left join density on density.chrom = places.chrom and stretch = pos // 10000
    group by all
),

tests as (
    select
        *,
        hits >= setting('linkage.min_position_agreement') * covered as are_many,
        -- expected^hits / hits! bounds the probability of so many hits by chance.
        hits * ln(greatest(expected_hits, 1e-9)) - lgamma(hits + 1) <= ln(0.05) as beat_chance
    from evidence
),

verdicts as (
    select
        *,
        case
            when named > 0 then agreeing >= setting('linkage.min_rsid_agreement') * named
            when position_source = 'catalog' then are_many and beat_chance
            else are_many or beat_chance
        end as holds
    from tests
)

select
    position_source,
    named,  -- distinct positions whose SNP the panel has by name
    agreeing,  -- those of them that the panel puts at the same place
    covered,  -- distinct positions within a 10 kb stretch where the panel has variants
    hits,  -- those of them that fall on a panel variant
    expected_hits,  -- how many would by chance
    holds and not exists (from verdicts where position_source = 'catalog' and not holds)
        as is_trusted  -- whether these positions may join an association to the panel
from verdicts
