-- One row per exon and sample of the inclusion tables: a level, or rMATS's counts for the exon's
-- best-covered cassette event.
-- key: exon_id, sample
with best as (
    select event_id
    from table_events
    where event_type = 'cassette'
    group by event_id, chrom, exon_start, exon_end, strand
    qualify row_number() over (
        partition by chrom, exon_start, exon_end, strand
        order by sum(inclusion + exclusion) desc, event_id
    ) = 1
)

select
    exon_id,
    chrom,
    chrom_start,
    chrom_end,
    strand,
    source,  -- the kind of file: table, vast-tools or rmats
    tissue as sample,  -- a table's column, or an rMATS replicate
    tissue,
    psi,  -- the level as given, from 0 to 1; NULL from rMATS
    null::bigint as inclusion,  -- rMATS's reads that include the exon
    null::bigint as exclusion,  -- rMATS's reads that skip it
    null::double as inclusion_length,  -- rMATS's IncFormLen
    null::double as exclusion_length  -- rMATS's SkipFormLen
from table_levels
union all
select
    span_id(chrom, exon_start, exon_end, strand), chrom, exon_start, exon_end, strand, 'rmats',
    sample, tissue, null, inclusion, exclusion, inclusion_length, exclusion_length
from table_events
semi join best using (event_id)
