-- One row per strict event and what it puts in a pattern search: each alternative exon, the pair
-- of exons that differ at one site, or the retained intron.
-- key: event_id, member_id
-- internal
with strict_events as (
    select * from events where is_strict
)

select
    event_id,
    event_type,
    exon_id as member_id,  -- the exon, both exons joined by |, or the intron
    'exon' as layout,  -- which regions it has: those of an exon, an alternative site or an intron
    exon_id,  -- the exon, the longer of the two, or the one that retains the intron
    chrom,
    strand,
    exon_start as chrom_start,
    exon_end as chrom_end,
    null::integer as inner_start,  -- first base of the shorter exon or of the intron, 0-based
    null::integer as inner_end  -- one past its last base
from strict_events
where event_type in ('cassette', 'mutually_exclusive')

union all
select
    event_id, event_type, other_exon_id, 'exon', other_exon_id,
    chrom, strand, other_start, other_end, null, null
from strict_events
where event_type = 'mutually_exclusive'

union all
select
    event_id, event_type, exon_id || '|' || other_exon_id, 'site', exon_id,
    chrom, strand, exon_start, exon_end, other_start, other_end
from strict_events
where event_type in ('alt5', 'alt3')

union all
select
    event_id, event_type, span_id(chrom, chrom_start, chrom_end, strand), 'intron', exon_id,
    chrom, strand, exon_start, exon_end, chrom_start, chrom_end
from strict_events
where event_type = 'retained_intron'
