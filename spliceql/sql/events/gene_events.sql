-- One row per way in which two forms of a gene make a cassette, exclusive or alternative-site event.
-- `events` keeps one row for each event.
-- stored
-- optional: observed_introns, observed_paths
-- internal
with junctions as (  -- `unit` stands for a gene on a contig and strand: one number joins faster than three texts
    select hash(gene_id, chrom, strand) as unit, chrom_start as left_end, chrom_end as right_start, bool_or(is_annotated) as is_annotated
    from (
        select gene_id, chrom, strand, chrom_start, chrom_end, true as is_annotated from introns
        union all
        select gene_id, chrom, strand, chrom_start, chrom_end, false from observed_introns
    )
    group by all
),

-- Only an exon that is spliced to a site with several junctions can be in one of these events.
paths as (
    select unit, chrom_start, chrom_end, left_end, right_start, bool_or(is_annotated) as is_annotated
    from (
        select hash(gene_id, chrom, strand) as unit, chrom_start, chrom_end, nullif(left_end, chrom_start) as left_end,
            nullif(right_start, chrom_end) as right_start, true as is_annotated
        from transcript_exons
        union all
        select hash(gene_id, chrom, strand), chrom_start, chrom_end, left_end, right_start, false from observed_paths
    )
    where left_end in (select left_end from junctions group by unit, left_end having count(*) > 1)
        or right_start in (select right_start from junctions group by unit, right_start having count(*) > 1)
    group by all
),

units as (select distinct hash(gene_id, chrom, strand) as unit, gene_id, chrom, strand from transcripts),

cassettes as (
    select unit, 'cassette' as event_type, chrom_start as exon_start, chrom_end as exon_end,
        null::integer as other_start, null::integer as other_end, left_end, right_start,
        true as is_strict, paths.is_annotated and junctions.is_annotated as is_annotated
    from paths
    join junctions using (unit, left_end, right_start)
),

exclusive as (
    select unit, 'mutually_exclusive', first.chrom_start, first.chrom_end, second.chrom_start, second.chrom_end,
        first.left_end, first.right_start,
        joining.unit is null as is_strict, first.is_annotated and second.is_annotated as is_annotated
    from paths as first
    join paths as second using (unit, left_end, right_start)
    join units using (unit)
    left join junctions as joining on joining.unit = first.unit
        and joining.left_end = least(first.chrom_end, second.chrom_end)
        and joining.right_start = greatest(first.chrom_start, second.chrom_start)
    where if(strand = '+', first.chrom_end <= second.chrom_start, second.chrom_end <= first.chrom_start)
),

-- An exon's left side, with its coordinates negated, obeys the same rule as its right.
sides as (
    select unit, 1 as side, chrom_start as far, chrom_end as site, right_start as partner,
        left_end is not null as is_internal, is_annotated
    from paths
    union
    select unit, -1, -chrom_end, -chrom_start, -left_end, right_start is not null, is_annotated
    from paths
),

alternative_sites as (
    select unit, if((side = 1) = (strand = '+'), 'alt5', 'alt3'),
        least(side * long.far, side * long.site), greatest(side * long.far, side * long.site),
        least(side * short.far, side * short.site), greatest(side * short.far, side * short.site),
        least(side * short.site, side * partner), greatest(side * short.site, side * partner),
        long.far = short.far and long.is_internal and short.is_internal, long.is_annotated and short.is_annotated
    from sides as long
    join sides as short using (unit, side, partner)
    join units using (unit)
    where long.far < short.site and short.site < long.site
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
    left_end,  -- first base of the intron that holds the alternative stretch
    right_start,  -- one past its last
    is_strict,  -- false for alternative sites unless both exons are internal and share their other site, and for exclusive exons that a junction joins
    is_annotated  -- both forms are in the annotation
from (from cassettes union all from exclusive where is_annotated or is_strict union all from alternative_sites)
join units using (unit)
