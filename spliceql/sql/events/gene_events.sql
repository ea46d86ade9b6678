-- One row per way in which two forms of a gene make an event; `events` keeps one row for each.
with observed_introns as (select *, true as is_annotated from introns where false),
observed_paths as (select gene_id from introns where false),
paths as materialized (
    select gene_id, chrom, strand, chrom_start, chrom_end, left_end, right_start, bool_or(is_annotated) as is_annotated
    from (
        select gene_id, chrom, strand, chrom_start, chrom_end, nullif(left_end, chrom_start) as left_end,
            nullif(right_start, chrom_end) as right_start, true as is_annotated
        from transcript_exons
        union all by name
        select *, false as is_annotated from observed_paths
    )
    where coalesce(left_end, right_start) is not null
    group by all
),

junctions as (
    select gene_id, chrom, strand, chrom_end as left_end, right_start, true as is_annotated from paths where is_annotated
    union all
    select gene_id, chrom, strand, chrom_start, chrom_end, false from observed_introns
),

cassettes as (
    select 'cassette' as event_type, gene_id, chrom, strand, chrom_start as exon_start, chrom_end as exon_end,
        null::integer as other_start, null::integer as other_end, left_end, right_start, true as is_strict,
        paths.is_annotated and junctions.is_annotated as is_annotated
    from paths
    join junctions using (gene_id, chrom, strand, left_end, right_start)
),

exclusive as (
    select 'mutually_exclusive', gene_id, chrom, strand, first.chrom_start, first.chrom_end,
        second.chrom_start, second.chrom_end, left_end, right_start,
        (gene_id, chrom, least(first.chrom_end, second.chrom_end), greatest(first.chrom_start, second.chrom_start))
            not in (select (gene_id, chrom, left_end, right_start) from junctions where right_start is not null) as is_strict,
        first.is_annotated and second.is_annotated as is_annotated
    from paths as first
    join paths as second using (gene_id, chrom, strand, left_end, right_start)
    where if(strand = '+', first.chrom_end <= second.chrom_start, second.chrom_end <= first.chrom_start)
),

-- An exon's left side, with its coordinates negated, obeys the same rule as its right.
sides as (
    select gene_id, chrom, strand, 1 as side, chrom_start as far, chrom_end as site, right_start as partner,
        left_end is not null as is_internal, is_annotated
    from paths
    union all
    select gene_id, chrom, strand, -1, -chrom_end, -chrom_start, -left_end, right_start is not null, is_annotated
    from paths
),

alternative_sites as (
    select if((side = 1) = (strand = '+'), 'alt5', 'alt3'), gene_id, chrom, strand,
        least(side * long.far, side * long.site), greatest(side * long.far, side * long.site),
        least(side * short.far, side * short.site), greatest(side * short.far, side * short.site),
        least(side * short.site, side * partner), greatest(side * short.site, side * partner),
        long.far = short.far and long.is_internal and short.is_internal,
        long.is_annotated and short.is_annotated
    from sides as long
    join sides as short using (gene_id, chrom, strand, side, partner)
    where long.far < short.site and short.site < long.site
),

retentions as (
    select 'retained_intron', gene_id, chrom, strand, exon_start, exon_end, null, null, chrom_start, chrom_end, true, true
    from retained_introns
    union all
    select 'retained_intron', gene_id, chrom, strand, exon.chrom_start, exon.chrom_end, null, null,
        junction.chrom_start, junction.chrom_end, true, false
    from observed_introns as junction
    join transcript_exons as exon using (gene_id, chrom, strand)
    where not junction.is_annotated and exon.chrom_start < junction.chrom_start and junction.chrom_end < exon.chrom_end
    qualify row_number() over (
        partition by gene_id, chrom, junction.chrom_start, junction.chrom_end
        order by exon.chrom_end - exon.chrom_start, exon.chrom_start
    ) = 1
)

select
    event_type,  -- cassette, alt5, alt3, retained_intron or mutually_exclusive
    gene_id,
    chrom,
    strand,
    exon_start,  -- first base, 0-based, of the cassette, the longer, the retaining or the first exclusive exon
    exon_end,  -- one past its last
    other_start,  -- first base of the shorter or the second exclusive exon; NULL for other types
    other_end,  -- one past its last
    left_end,  -- first base of the intron that the event lies in: the one left with the stretch spliced out
    right_start,  -- one past its last
    is_strict,  -- alt5 and alt3: both exons are internal and share their other site; exclusive exons: no junction joins them
    is_annotated  -- both forms are in the annotation
from (
    from cassettes
    union all from exclusive where is_annotated or is_strict
    union all from alternative_sites
    union all from retentions
)
