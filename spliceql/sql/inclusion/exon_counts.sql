-- One row per sample and measurable exon with a read: the counts behind its inclusion level.
-- partition: sample
-- order: exon_id
-- optional: libraries, sample_contigs, alignment_shapes, alignment_chains, introns
-- internal
with library as (  -- this query sees one sample at a time
    select sample, library_type,
        coalesce(read_lengths, [setting('reads.junction_read_length')]) as read_lengths,
        if(read_length <= setting('reads.long_read'), setting('inclusion.counts'), 'per junction') as counting
    from (select distinct sample from read_stats) left join libraries using (sample)
),

junctions as (
    select chrom, chrom_start, chrom_end, is_annotated, reads,
        junction_strand(stated_strand, library_type, is_reverse, expected_strand) as strand
    from sample_junctions, library
),

jumps as (
    select exon_id, gene_ids, gene_start, gene_end, j.*
    from (select *, unnest(bins(chrom_start, chrom_end, 16384)) as bin from junctions) as j
    join measurable_exons as e on e.chrom = j.chrom and e.chrom_start // 16384 = j.bin
        and j.chrom_start <= e.chrom_start and j.chrom_end >= e.chrom_end and strands_agree(j.strand, e.strand)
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
    select exon_id, 'both edges', reads
    from (
        select chrom, strand, is_reverse, reads, unnest(enclosed_exons(introns), recursive := true)
        from alignment_chains join sample_contigs using (contig) where len(introns) > 1
    ) as chain
    join measurable_exons as e using (chrom, chrom_start, chrom_end)
    where strands_agree(coalesce(chain.strand, library_strand((select library_type from library), is_reverse)), e.strand)
    union all
    -- A junction is of the exon's gene if it uses one of the gene's sites, or is new and lies within the gene.
    select exon_id, 'skip', reads
    from jumps as j
    where gene_ids is null or (not is_annotated and chrom_start > gene_start and chrom_end < gene_end)
        or exists (from introns as i where i.chrom = j.chrom and i.chrom_start = j.chrom_start and i.gene_id in gene_ids)
        or exists (from introns as i where i.chrom = j.chrom and i.chrom_end = j.chrom_end and i.gene_id in gene_ids)
    union all
    select exon_id, 'body', copies
    from alignment_shapes as shape
    join (
        select exon_id, contig, chrom_start, chrom_end, strand, unnest(bins(chrom_start, chrom_end, 512)) as bin
        from measurable_exons join sample_contigs using (chrom), library
        where not overlaps_another and counting in ('junction and body', 'thesis')
    ) as e on e.contig = shape.contig and e.bin = shape.chrom_start // 512
        and shape.chrom_start >= e.chrom_start and shape.chrom_start + span <= e.chrom_end
    where chain is null and strands_agree(library_strand((select library_type from library), is_reverse), e.strand)
),

counted as (
    select totals.*, chrom_end - chrom_start as exon_length,
        if(overlaps_another and counting != 'per junction', 'junction', counting) as counted_as
    from (
        select exon_id,
            sum(if(kind = 'upstream', reads, 0))::bigint as upstream_reads,
            sum(if(kind = 'downstream', reads, 0))::bigint as downstream_reads,
            least(sum(if(kind = 'both edges', reads, 0))::bigint, upstream_reads, downstream_reads) as at_both,
            sum(if(kind = 'body', reads, 0))::bigint as in_body,
            sum(if(kind = 'skip', reads, null))::bigint as skipping
        from evidence group by exon_id having sum(reads) > 0
    ) as totals join measurable_exons using (exon_id), library
),

positions as (
    select counted_as, exon_length,
        list_avg([inclusion_positions(counted_as, r, exon_length) for r in read_lengths]) as inclusion_positions,
        list_avg([exclusion_positions(counted_as, r) for r in read_lengths]) as exclusion_positions
    from (select distinct counted_as, exon_length from counted), library
)

select
    (select sample from library) as sample,
    exon_id,
    counted_as,  -- the value of inclusion.counts that applies to this sample and exon
    upstream_reads,  -- reads with a junction at the exon's acceptor
    downstream_reads,  -- reads with a junction at its donor
    if(counted_as in ('junction and body', 'thesis'), in_body, null) as body_reads,  -- reads wholly within it; NULL where they are left out
    upstream_reads + downstream_reads - if(counted_as = 'per junction', 0, at_both) + in_body as inclusion_reads,  -- reads that show its inclusion
    coalesce(skipping, 0) as exclusion_reads,  -- reads with a junction of its gene that jumps it
    inclusion_reads - in_body + exclusion_reads as junction_reads,  -- the inclusion and exclusion reads that use a junction
    inclusion_positions,  -- positions at which an inclusion read can start
    exclusion_positions,  -- positions at which an exclusion read can start
    skipping is not null or not exists (from sample_junctions where is_listed) as is_skip_visible  -- false if a GCT lists no junction that jumps it
from counted
join positions using (counted_as, exon_length)
