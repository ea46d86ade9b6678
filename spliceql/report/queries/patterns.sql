-- Patterns that mark alternative splicing
-- The leading findings of each event type against constitutive exons. The held-out contrast and the corrected p-value come from sequences matched for length and GC.
select
    replace(event_type, '_', ' ') as event_type, replace(region, '+', ' + ') as region,
    replace(pattern, ',', ', ') as pattern, logo, direction, contrast, held_out_contrast, p_value,
    is_significant as significant, factors
from patterns
where is_leading
qualify row_number() over (partition by event_type order by rank) <= 10
order by not is_significant, p_value, event_type, rank
