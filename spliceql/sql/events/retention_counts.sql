-- One row per sample of alignments and edge of a retained intron: the reads that run across it
-- unspliced. The introns are the annotated ones, and the sample's own junctions inside an exon.
-- key: sample, chrom, site, strand
-- partition: sample
-- internal
with binned_exons as (
    select chrom, chrom_start, chrom_end, strand, unnest(bins(chrom_start, chrom_end, 4096)) as bin
    from exon_spans
    where is_annotated
),

retained as (
    select chrom, chrom_start, chrom_end, strand from retained_introns
    union all
    select junction.chrom, junction.chrom_start, junction.chrom_end, exon.strand
    from junction_counts as junction
    join binned_exons as exon on exon.chrom = junction.chrom and exon.bin = junction.chrom_start // 4096
    where exon.chrom_start < junction.chrom_start and junction.chrom_end < exon.chrom_end
),

sites as (
    select distinct sample, contig, chrom, unnest([chrom_start, chrom_end]) as site, strand
    from retained
    join sample_contigs using (chrom)
),

blocks as (
    select contig, chrom_start as block_start, chrom_start + span as block_end, null as strand, is_reverse, copies
    from alignment_shapes
    where chain is null
    union all
    select
        shape.contig,
        unnest([chrom_start] || [intron.chrom_end for intron in introns]),
        unnest([intron.chrom_start for intron in introns] || [chrom_start + span]),
        strand, shape.is_reverse, copies
    from alignment_shapes as shape
    join alignment_chains using (chain)
),

crossings as (
    select sites.contig, site, sites.strand, sum(copies) as reads
    from (select *, unnest(bins(block_start, block_end, 1024)) as bin from blocks) as block
    join sites on sites.contig = block.contig and site // 1024 = block.bin
    where site between block_start + setting('reads.min_anchor') and block_end - setting('reads.min_anchor')
        and strands_agree(
            coalesce(block.strand, library_strand((select library_type from libraries), is_reverse)), sites.strand
        )
    group by all
)

select
    sample,
    chrom,
    site,  -- the edge: the first base to its right, 0-based
    strand,
    coalesce(reads, 0)::bigint as reads  -- with reads.min_anchor bases on each side of it
from sites
left join crossings using (contig, site, strand)
