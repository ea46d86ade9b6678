-- Enhancers and silencers around exons
-- Predicted motifs per 100 bases, where a class has enough sequence. The exon is shaded.
select tissue, role, site, exon_class, position + 5 as position, 100 * sum(frequency) as hits
from motif_profiles
where kind = 'predicted' and role in ('enhancer', 'silencer') and bases >= 300
    and (tissue is null or (tissue = $tissue and exon_class in ('high', 'low')))
group by all
order by role, site, exon_class, position
