-- One row: whether the conservation track weighs motif hits, and what a base with no value weighs.
-- stored
-- internal
with totals as (
    select
        region = 'exon' as in_exon,
        stable_sum(conservation * covered_bases) / sum(covered_bases) as mean
    from conservation
    where covered_bases > 0
    group by all
)

select
    (select min(lowest) >= 0 and max(highest) <= 1 from conservation_spans)
        as gives_weights,  -- whether every value lies in 0-1, as phastCons does and phyloP does not
    coalesce(max(mean) filter (in_exon), 1) as exon_mean,  -- the mean over all exons' bases; 1 if none has a value
    coalesce(max(mean) filter (not in_exon), 1) as intron_mean  -- the same over all intron regions
from totals
