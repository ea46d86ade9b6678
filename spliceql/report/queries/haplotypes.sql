-- Haplotypes against the sum of their variants
-- Off the diagonal, variants that travel together do more or less than they would alone.
select
    replace(haplotype, '+', ' + ') as haplotype, gene_name,
    if(is_measured, tissue, '(from sequence)') as level_in,
    frequency, sum_of_singles, delta_psi, difference
from haplotype_effects
where variant_count > 1 and delta_psi is not null
qualify row_number() over (partition by haplotype, exon_id order by abs(difference) desc, tissue) = 1
order by abs(difference) desc, haplotype
limit 100
