-- An id from 0-based, half-open coordinates: chrom:first-last:strand, 1-based and inclusive.
create macro span_id(chrom, chrom_start, chrom_end, strand) as
    chrom || ':' || (chrom_start + 1) || '-' || chrom_end || ':' || strand;

-- A sum of reals under 2e9, to 9 decimals, that is the same in any order and on any number of threads.
create macro stable_sum(x) as
    sum((x::double * 4294967296)::bigint)::double / 4294967296;

-- The mean that goes with stable_sum.
create macro stable_avg(x) as
    stable_sum(x) / count(x);
