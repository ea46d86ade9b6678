-- One row per stretch of the genome that regions cover without a gap.
-- key: chrom, chrom_start
-- internal
with marked as (
    select chrom, chrom_start, chrom_end, chrom_start > max(chrom_end) over earlier as is_apart
    from (select distinct chrom, chrom_start, chrom_end from regions where chrom_start < chrom_end)
    window earlier as (
        partition by chrom order by chrom_start, chrom_end
        rows between unbounded preceding and 1 preceding
    )
),

numbered as (
    select chrom, chrom_start, chrom_end, count(*) filter (is_apart) over so_far as span
    from marked
    window so_far as (partition by chrom order by chrom_start, chrom_end)
)

select chrom, min(chrom_start) as chrom_start, max(chrom_end) as chrom_end
from numbered
group by chrom, span
