-- The strongest variants
-- Predicted effects, each in the tissue where it is largest. The chart shows the first 15.
with strongest as (
    select variant_id, exon_id from exon_effects
    order by abs(change) desc, variant_id
    limit 5000
)
select
    coalesce(id, variant_id) as variant, gene_name, exon_id, region, distance,
    if(is_measured, tissue, '(from sequence)') as level_in,
    ref_psi, delta_psi, p_disrupt
from variant_effects join strongest using (variant_id, exon_id)
qualify row_number() over (partition by variant_id order by abs(delta_psi) desc, tissue) = 1
order by abs(delta_psi) desc, variant_id
limit 100
