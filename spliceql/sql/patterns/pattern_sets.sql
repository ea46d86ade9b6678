-- One row per set of the pattern search and member: the positives of each event type, and the
-- negatives, which are constitutive and were not seen skipped.
-- key: set_name, member_id
-- stored
-- any: events, constitutive_exons, eil
-- optional: event_members, introns
with skipped as (
    select exon_id from events
    union
    select other_exon_id from events
    union
    select exon_id
    from eil
    where coalesce(exclusion_reads > 0, eil is not null)
        and coalesce(eil, 0) < setting('patterns.skipped_below')
),

steady as (
    select distinct exon_id, chrom, strand, chrom_start, chrom_end
    from constitutive_exons
    anti join skipped using (exon_id)
),

unrivalled as (
    from (select distinct chrom, strand, chrom_start, chrom_end from introns)
    qualify count(*) over (partition by chrom, strand, chrom_start) = 1
        and count(*) over (partition by chrom, strand, chrom_end) = 1
),

members as (
    select
        event_type as set_name, member_id, layout, exon_id,
        chrom, strand, chrom_start, chrom_end, inner_start, inner_end
    from event_members

    union all
    select
        'constitutive', exon_id, 'exon', exon_id,
        chrom, strand, chrom_start, chrom_end, null, null
    from steady

    -- A retained intron differs from any exon, so its negatives are introns that are always removed.
    union all
    select
        'constitutive_intron', span_id(i.chrom, i.chrom_start, i.chrom_end, i.strand), 'intron',
        a.exon_id, i.chrom, i.strand, a.chrom_start, b.chrom_end, i.chrom_start, i.chrom_end
    from unrivalled as i
    join steady as a on (a.chrom, a.strand, a.chrom_end) = (i.chrom, i.strand, i.chrom_start)
    join steady as b on (b.chrom, b.strand, b.chrom_start) = (i.chrom, i.strand, i.chrom_end)
)

select distinct on (set_name, member_id)
    set_name,  -- an event type, constitutive, or constitutive_intron
    member_id,  -- the exon, both exons joined by |, or the intron
    layout,  -- which regions it has: those of an exon, an alternative site or an intron
    exon_id,  -- the exon, the longer of the two, or one that holds or borders the intron
    chrom,
    strand,
    chrom_start,  -- first base of that exon, or of the exons around the intron, 0-based
    chrom_end,  -- one past their last base
    inner_start,  -- first base of the shorter exon or of the intron, 0-based
    inner_end  -- one past its last base
from members
where strand in ('+', '-')
order by set_name, member_id, chrom_end - chrom_start, exon_id
