-- One row per sample and measurable exon with a read: the counts behind its inclusion level.
-- partition: sample
-- order: exon_id
-- optional: libraries, sample_contigs, alignment_shapes, alignment_chains
with library as (  -- this query sees one sample at a time
    select
        sample,
        library_type,
        coalesce(read_lengths, [setting('reads.junction_read_length')]) as read_lengths,
        if(read_length <= setting('reads.long_read'), setting('inclusion.counts'), 'per junction') as counting
    from (select distinct sample from read_stats)
    left join libraries using (sample)
),

junctions as (
    select
        chrom, chrom_start, chrom_end, is_annotated,
        junction_strand(stated_strand, library_type, is_reverse, expected_strand) as strand,
        sum(reads)::bigint as reads
    from sample_junctions, library
    group by all
),

-- Introns that follow each other in a read enclose an exon, and that read uses both its edges.
enclosed as (
    select
        chrom,
        coalesce(strand, library_strand(library_type, is_reverse)) as strand,
        reads,
        unnest([
            {chrom_start: introns[i].chrom_end, chrom_end: introns[i + 1].chrom_start}
            for i in range(1, len(introns)) if introns[i].is_supported and introns[i + 1].is_supported
        ], recursive := true)
    from alignment_chains join sample_contigs using (contig), library
    where len(introns) > 1
),

bodies as (
    select exon_id, contig, chrom_start, chrom_end, strand, unnest(bins(chrom_start, chrom_end, 512)) as bin
    from measurable_exons join sample_contigs using (chrom), library
    where not overlaps_another and counting in ('junction and body', 'thesis')
),

evidence as (
    select exon_id, if(e.strand = '-', 'downstream', 'upstream') as kind, reads
    from junctions as j
    join measurable_exons as e on e.chrom = j.chrom and e.chrom_start = j.chrom_end and strands_agree(j.strand, e.strand)
    union all
    select exon_id, if(e.strand = '-', 'upstream', 'downstream'), reads
    from junctions as j
    join measurable_exons as e on e.chrom = j.chrom and e.chrom_end = j.chrom_start and strands_agree(j.strand, e.strand)
    union all
    select exon_id, 'both', reads
    from enclosed join measurable_exons as e using (chrom, chrom_start, chrom_end)
    where strands_agree(enclosed.strand, e.strand)
    union all
    select exon_id, 'skip', reads
    from (select *, unnest(bins(chrom_start, chrom_end, 16384)) as bin from junctions) as j
    join measurable_exons as e on e.chrom = j.chrom and e.chrom_start // 16384 = j.bin
        and j.chrom_start <= e.chrom_start and j.chrom_end >= e.chrom_end
    where strands_agree(j.strand, e.strand)
        and is_of_gene(j.chrom_start, j.chrom_end, is_annotated, gene_start, gene_end, gene_sites)
    union all
    select exon_id, 'body', copies
    from alignment_shapes as s
    join bodies as e on e.contig = s.contig and e.bin = s.chrom_start // 512
        and s.chrom_start >= e.chrom_start and s.chrom_start + s.span <= e.chrom_end
    where chain = 0 and strands_agree(library_strand((select library_type from library), is_reverse), e.strand)
),

counted as (
    select
        exon_id,
        coalesce(sum(reads) filter (kind = 'upstream'), 0)::bigint as upstream_reads,
        coalesce(sum(reads) filter (kind = 'downstream'), 0)::bigint as downstream_reads,
        least(coalesce(sum(reads) filter (kind = 'both'), 0), upstream_reads, downstream_reads)::bigint as at_both,
        coalesce(sum(reads) filter (kind = 'body'), 0)::bigint as in_body,
        sum(reads) filter (kind = 'skip')::bigint as skipping
    from evidence
    group by exon_id
    having sum(reads) > 0
)

select
    sample,
    exon_id,
    if(overlaps_another and library.counting != 'per junction', 'junction', library.counting) as counted_as,  -- the value of inclusion.counts that applies to this sample and exon
    upstream_reads,  -- reads with a junction at the exon's acceptor
    downstream_reads,  -- reads with a junction at its donor
    if(counted_as in ('junction and body', 'thesis'), in_body, null) as body_reads,  -- reads wholly within it; NULL where they are left out
    upstream_reads + downstream_reads - if(counted_as = 'per junction', 0, at_both) + in_body as inclusion_reads,  -- reads that show its inclusion
    coalesce(skipping, 0) as exclusion_reads,  -- reads with a junction of its gene that jumps it
    inclusion_reads - in_body + exclusion_reads as junction_reads,  -- the inclusion and exclusion reads that use a junction
    list_avg([inclusion_positions(counted_as, r, chrom_end - chrom_start) for r in read_lengths]) as inclusion_positions,  -- where an inclusion read can start
    if(counted_as = 'thesis', setting('inclusion.thesis_positions'), list_avg([junction_positions(r) for r in read_lengths])) as exclusion_positions,  -- where an exclusion read can start
    skipping is not null or not (select coalesce(bool_or(is_listed), false) from sample_junctions) as is_skip_visible  -- false if a GCT lists no junction that jumps it
from counted join measurable_exons using (exon_id), library
