-- One row per alignment file: its library, as measured from the reads.
-- partition: sample
with by_strand as (
    select
        sample,
        sum(reads) as reads,
        sum(reads * (is_reverse = (coalesce(expected_strand, stated_strand) = '-'))::integer) / sum(reads) as sense_share
    from sample_junctions
    where coalesce(expected_strand, stated_strand) is not null
    group by sample, coalesce(expected_strand, stated_strand)
),

-- Genes on both strands have an equal say, so reads that all face one way are not stranded.
measured as (
    select
        sample,
        sum(reads) as reads,
        weighted_avg(sense_share, least(reads, setting('reads.stranded_reads'))) as sense_share
    from by_strand
    group by sample
),

counted as (
    select sample, sum(reads)::bigint as reads
    from read_stats
    where is_counted
    group by sample
)

select
    sample,
    files.format,
    case
        when coalesce(measured.reads, 0) < setting('reads.stranded_reads') then 'unknown'
        when sense_share >= setting('reads.stranded_share') then 'forward'
        when 1 - sense_share >= setting('reads.stranded_share') then 'reverse'
        else 'unstranded'
    end as library_type,  -- forward if the first read lies along its transcript, reverse if against it (dUTP), unstranded, or unknown for want of junctions of known strand
    round(sense_share, 6) as sense_share,  -- the share of junction reads whose first read lies along its transcript
    files.is_paired,
    list_median(files.read_lengths)::integer as read_length,  -- the median, without clips
    files.read_lengths,
    counted.reads  -- reads counted in the sample
from alignment_files as files
join counted using (sample)
left join measured using (sample)
