-- The most telling features
-- Chi-square of each feature alone against high or low inclusion, as a mean over tissues.
select feature, avg(chi_square) as chi_square
from feature_ranking
group by feature
having max(chi_square) > 0
order by chi_square desc, feature
limit 20
