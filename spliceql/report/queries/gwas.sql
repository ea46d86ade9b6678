-- GWAS hits that may act through splicing
-- Each hit's linked variant with the largest predicted effect. These are candidates, not proof.
select
    trait, lead_id, proxy_id as variant, r2, gene_name,
    if(is_measured, tissue, '(from sequence)') as level_in, ref_psi, delta_psi, direction as risk_allele_gives
from gwas_effects
where delta_psi is not null
qualify row_number() over (partition by trait, variant_id order by abs(delta_psi) desc, tissue, lead_id) = 1
order by abs(delta_psi) desc, trait, lead_id
limit 100
