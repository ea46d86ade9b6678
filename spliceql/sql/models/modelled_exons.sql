-- One row per exon that the inclusion models learn from: it is measured in some tissue, and the
-- genome has its sequence. Loci are dealt to the folds in turn, those with most low exons first.
-- key: exon_id
-- stored
-- optional: events
-- internal
with crowding as (
    select
        exon_id,
        coalesce(max(chrom_end) over earlier > chrom_start, false)
            or coalesce(lead(chrom_start) over along < chrom_end, false) as overlaps_another
    from exon_spans
    window
        along as (partition by chrom, strand order by chrom_start, chrom_end),
        earlier as (along rows between unbounded preceding and 1 preceding)
),

candidates as (
    select
        exon_id,
        locus_id,
        lows,
        overlaps_another,
        exon_id in (
            select exon_id from events where event_type = 'cassette' and is_annotated
        ) as is_cassette
    from (select exon_id, count_if(label = 'low') as lows from exon_labels group by exon_id)
    join exon_loci using (exon_id)
    join crowding using (exon_id)
    join splice_sites using (exon_id)
    where coalesce(acceptor_score, donor_score) is not null
),

chosen as (
    from candidates
    where not setting('models.cassettes_only') or (is_cassette and not overlaps_another)
),

dealt as (
    select
        locus_id,
        row_number() over (
            order by sum(lows) desc, count(*) desc, md5(setting('models.seed') || ' ' || locus_id)
        ) - 1 as turn
    from chosen
    group by locus_id
)

select
    exon_id,
    locus_id,
    (turn % setting('models.folds'))::integer as fold,  -- cross-validation fold, from 0
    is_cassette  -- whether the annotation has it as a cassette; never a feature
from chosen
join dealt using (locus_id)
