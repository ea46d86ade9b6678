-- Conservation around exons
-- The track's mean at each base. The exon is shaded.
select tissue, site, exon_class, position, conservation
from conservation_profiles
where tissue is null or (tissue = $tissue and exon_class in ('high', 'low'))
order by site, exon_class, position
