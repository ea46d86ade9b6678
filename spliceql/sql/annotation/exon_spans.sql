-- One row per distinct exon that is annotated or listed in an inclusion table: its place alone.
-- key: exon_id
-- order: chrom, chrom_start
-- stored
-- any: transcript_exons, table_inclusion
-- internal
with mentions as (
    select chrom, chrom_start, chrom_end, strand,
        left_end is not null and right_start is not null as is_internal, false as is_listed
    from transcript_exons
    union all
    select chrom, chrom_start, chrom_end, strand, false, true from table_inclusion
)

select
    span_id(chrom, chrom_start, chrom_end, strand) as exon_id,
    chrom,
    chrom_start,
    chrom_end,
    strand,  -- + or -; . for a single-exon transcript of unknown strand
    bool_or(is_internal) as is_internal,  -- some transcript has an exon on each side of it
    bool_or(is_listed) as is_listed,  -- an inclusion table lists it
    bool_or(not mentions.is_listed) as is_annotated  -- some transcript has it
from mentions
group by chrom, chrom_start, chrom_end, strand
