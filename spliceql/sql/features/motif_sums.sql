-- One row per allele, region and motif group with a scored hit: its sums before any tissue's T.
-- Alternate alleles pass through this same query.
-- key: allele_id, region_number, group_id
-- internal
with hits as (
    select
        allele_id,
        region_number,
        exon_conservation,
        unnest(motif_ids) as motif_id,
        unnest(weights) as weight,
        unnest(are_scored) as is_scored
    from region_hits
)

select
    allele_id,
    region_number,
    group_id,
    region_score(region_number = 2, stable_sum(contrast * weight), exon_conservation)::float
        as signed,  -- the sum of M C, over Ce in the exon; M changes sign in an intron
    stable_sum(weight)::float as unsigned  -- the sum of C, which is the number of hits with no weights
from hits
join motif_contrast using (motif_id)
where is_scored
group by allele_id, region_number, exon_conservation, group_id
