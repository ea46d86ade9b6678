-- One row per observed haplotype, exon and tissue: its variants' effect together, beside the sum
-- of their effects alone. With no inclusion data, tissue is NULL.
-- key: haplotype, exon_id, tissue
with effects as (
    select
        *,
        coalesce(eil, level) as ref_psi,
        delta_psi(coalesce(eil, level), change) as joint,
        list_transform(single_changes, lambda alone: delta_psi(coalesce(eil, level), alone))
            as singles
    from haplotypes
    join exon_tissues using (exon_id)
)

select
    array_to_string(variant_ids, '+') as haplotype,  -- its variant ids, joined by +
    exon_id,
    gene_id,
    gene_name,
    tissue,
    status,
    len(variant_ids) as variant_count,  -- how many ALT alleles it carries
    copies / called as frequency,  -- the share of the panel's haplotypes that are like it
    ref_psi,  -- the level of the reference: measured, else from sequence
    joint as delta_psi,  -- the change in inclusion with all its variants
    list_sum(singles) as sum_of_singles,  -- the sum of their changes in inclusion alone
    joint - list_sum(singles) as difference,  -- delta_psi minus sum_of_singles
    change - list_sum(single_changes) as logit_difference,  -- the same on the logit scale, which inclusion's bounds do not bend
    singles as single_delta_psi,  -- each variant's change in inclusion alone
    p_disrupt(eil, risk, risk_intercept, risk_slope) as p_disrupt,  -- the probability that the exon, if well included, loses half its inclusion
    p_high_ref[tissue_number] as p_high_ref,  -- the tissue model's probability of high inclusion of the reference
    p_high_alt[tissue_number] as p_high_alt,  -- the same with the haplotype
    eil is not null as is_measured,  -- whether ref_psi was measured in this tissue
    variant_ids,
    ids,
    copies
from effects
