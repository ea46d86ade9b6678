-- Mismatches by position in the read
-- From an even sample of the reads. A rise at either end points to adapters or failing cycles.
select tissue, mate, position, 100 * sum(mismatches) / sum(bases) as percent
from mismatch_rates join samples using (sample)
group by all
order by all
