-- One row per motif: how much commoner it is in constitutive exons than in the introns beside them.
-- key: motif_id
-- stored
-- optional: constitutive_exons
with scanned as (
    select region = 'exon' as in_exon, scanned_bases, motif_ids
    from region_hits
    semi join constitutive_exons using (exon_id)
    where region in ('up', 'exon', 'down')
),

bases as (
    select
        coalesce(sum(scanned_bases) filter (in_exon), 0)::bigint as exon_bases,
        coalesce(sum(scanned_bases) filter (not in_exon), 0)::bigint as intron_bases
    from scanned
),

counts as (
    select
        motif_id,
        count(*) filter (in_exon) as in_exons,
        count(*) filter (not in_exon) as in_introns
    from (select in_exon, unnest(motif_ids) as motif_id from scanned)
    group by motif_id
)

select
    motif_id,
    word,
    motif_group,
    group_id,
    coalesce(in_exons, 0) as exon_hits,  -- occurrences in constitutive exons
    exon_bases,  -- the bases of those exons, less the splice-site windows
    coalesce(in_introns, 0) as intron_hits,  -- occurrences in their up and down regions
    intron_bases,  -- the bases of those regions, less the splice-site windows
    contrast_bits(exon_hits, exon_bases, intron_hits, intron_bases)
        as contrast  -- M in bits; above 0 suggests an enhancer
from motifs
left join counts using (motif_id)
cross join bases
