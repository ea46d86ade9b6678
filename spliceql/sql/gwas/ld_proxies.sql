-- One row per lead SNP and proxy: a variant near it and in linkage with it. A lead is its own proxy.
-- key: lead_variant_id, variant_id
-- check: r2 between 0 and 1
-- optional: plink_links
-- stored
with distinct_leads as (
    select distinct on (lead_variant_id) leads.*
    from leads
    join associations using (association_id)
    where lead_variant_id is not null
    order by leads.risk_allele is null, mlog10_p desc, association_id
),

links as (
    select
        variant_id(chrom, lead_pos, lead_ref, lead_alt) as lead_variant_id,
        variant_id(chrom, pos, ref, alt) as variant_id,
        *
    from (
        select *, least(alt_frequency, 1 - alt_frequency) as maf from panel_links
        union all by name
        from plink_links
    )
),

with_selves as (
    from links where variant_id != lead_variant_id
    union all by name
    select
        lead_variant_id, lead_variant_id as variant_id, lead_id as id,
        chrom, pos, ref, alt, alt_frequency, maf, is_phased, 1 as r2, 1 as sign,
        if(is_phased, 1, null) as d_prime
    from distinct_leads
)

select distinct on (lead_variant_id, variant_id)
    lead_id,
    coalesce(rsid_in(proxy.id), proxy.id, variant_id) as proxy_id,  -- the proxy's rsID, else the panel's name for it, else its variant id
    proxy.r2,  -- the squared correlation of the two
    sign * sqrt(proxy.r2) as r,  -- the correlation of their ALT alleles
    proxy.d_prime,  -- the size of D'; NULL without phase
    case proxy.is_phased when true then 'haplotype' when false then 'genotype' end
        as r2_kind,  -- haplotype, or genotype where either variant is not phased
    lead.risk_allele,  -- the lead's risk allele in its strongest association that has a known one
    case sign * case lead.risk_allele when lead.alt then 1 when lead.ref then -1 end
        when 1 then proxy.alt when -1 then proxy.ref
    end as proxy_risk_allele,  -- the proxy's allele that travels with that risk allele
    proxy.pos - lead.pos as distance,  -- bases from the lead to the proxy; below 0 to its left
    lead_variant_id,
    lead.alt_frequency as lead_alt_frequency,  -- the share of haplotypes with the lead's ALT
    lead.maf as lead_maf,  -- the lead's minor allele frequency
    variant_id,  -- the proxy as chrom:pos:ref:alt
    proxy.chrom,
    proxy.pos,
    proxy.ref,
    proxy.alt,
    proxy.alt_frequency,  -- the share of haplotypes with the proxy's ALT
    proxy.maf  -- the proxy's minor allele frequency
from with_selves as proxy
join distinct_leads as lead using (lead_variant_id)
order by r2 desc, proxy_id, r, r2_kind, d_prime, proxy.maf
