-- One row per association: the variant that stands for its SNP, or why there is none.
-- key: association_id
-- stored
with fitting as (
    select
        lead_matches.*,
        snp_id,
        risk_is_alt(risk_allele, lead_matches.ref, lead_matches.alt) as has_alt_risk,
        risk_allele = lead_matches.alt as names_alt
    from lead_matches
    join associations using (association_id)
    left join position_agreement using (position_source)
    where matched_by = 'id' or (
        is_trusted
        -- Another variant may share the place, so any alleles that were given must fit.
        and (lead_matches.ref is null or associations.ref is null or
            list_sort([associations.ref, associations.alt])
            = list_sort([lead_matches.ref, lead_matches.alt]))
        and (lead_matches.ref is null or risk_allele is null
            or risk_allele in (lead_matches.ref, lead_matches.alt)
            or risk_is_alt(risk_allele, lead_matches.ref, lead_matches.alt) is not null)
    )
),

chosen as (
    select *, variant_id(chrom, pos, ref, alt) as lead_variant_id
    from fitting
    qualify row_number() over (
        partition by association_id
        order by
            matched_by, coalesce(names_alt, false) desc, has_alt_risk is null,
            length(ref) = length(alt) desc, maf desc, chrom, pos, ref, alt, id
    ) = 1
)

select
    association_id,
    case
        when lead_variant_id is not null then 'found'
        when snp is null then 'no_snp_named'
        when not is_trusted
            and named + if(position_source = 'typed', hits, covered) > 0
            and (associations.snp_id is null
                or not exists (from linkage_variants where id like 'rs%'))
            then 'unverified_position'
        else 'not_in_panel'
    end as status,  -- found, not_in_panel, no_snp_named, or unverified_position: it needs its position, which may be on another assembly
    matched_by,
    coalesce(
        min(rsid_in(chosen.snp_id)) over lead, min(rsid_in(id)) over lead, min(id) over lead,
        lead_variant_id
    ) as lead_id,  -- the lead's rsID, else the panel's name for it, else its variant id
    lead_variant_id,  -- the lead as chrom:pos:ref:alt
    chosen.chrom,
    chosen.pos,
    chosen.ref,
    chosen.alt,
    alt_frequency,
    maf,
    is_phased,
    case has_alt_risk when true then chosen.alt when false then chosen.ref end
        as risk_allele  -- the lead's risk allele on the forward strand; NULL if it cannot be oriented
from associations
left join chosen using (association_id)
left join position_agreement using (position_source)
window lead as (partition by lead_variant_id)
