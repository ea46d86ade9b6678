-- The sentences that open the report. A query that gives no row, or NULL, is left out.
select format('{:,} exons have an inclusion level, in {} tissues.', count(distinct exon_id), count(distinct tissue))
from eil where eil is not null having count(*) > 0;

select format(
    '{:,} exons switch by half or more between tissues. The widest is {}: {:.2f} in {}, {:.2f} in {}.',
    count(*) over (), concat_ws(' ', gene_name, exon_id), max(eil), first(tissue order by eil desc, tissue), min(eil), first(tissue order by eil, tissue)
)
from eil join exons using (exon_id)
where eil is not null
group by exon_id, gene_name
having max(eil) - min(eil) >= 0.5
order by max(eil) - min(eil) desc, exon_id
limit 1;

select format(
    'The default model tells high from low inclusion with a mean ROC area of {:.2f} over {} tissues, on genes that it has not seen.',
    avg(roc_auc), count(roc_auc)
)
from model_metrics where model = 'default';

select format('The most telling single feature is {}.', feature)
from feature_ranking group by feature having max(chi_square) > 0
order by avg(chi_square) desc, feature limit 1;

select format(
    '{} sequence patterns hold up on held-out exons. The clearest is {}, {} in the {} region of {} events (corrected p = {:.1g}).',
    count(*) over (), pattern, direction, replace(region, '_', '-'), replace(event_type, '_', ' '), p_value
)
from patterns where is_leading and is_significant
order by p_value, event_type, rank limit 1;

select format(
    '{:,} variants lie in reach of an exon; {:,} of them are more likely than not to halve its inclusion.',
    count(distinct variant_id), count(distinct variant_id) filter (p_disrupt(null, risk, risk_intercept, risk_slope) > 0.5)
)
from exon_effects;

select format(
    'Of the GWAS hits, {} ({}) has the strongest candidate: {} changes inclusion at {} by a predicted {:+.2f}.',
    lead_id, trait, proxy_id, coalesce(gene_name, exon_id), delta_psi
)
from gwas_effects where delta_psi is not null
order by abs(delta_psi) desc, trait limit 1
