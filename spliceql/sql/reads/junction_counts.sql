-- One row per sample, intron and strand: the reads that support the junction.
-- key: sample, chrom, chrom_start, chrom_end, strand
-- partition: sample
-- optional: libraries
select
    sample,
    chrom,
    chrom_start,
    chrom_end,
    junction_strand(
        stated_strand, library_type, is_reverse, expected_strand
    ) as strand,  -- + or -, by the file, else the library type, the annotation or the motif; NULL if unknown
    sum(junctions.reads)::bigint as reads  -- uniquely mapped reads; each mate counts
from sample_junctions as junctions
left join libraries using (sample)
where junctions.reads > 0
group by all
