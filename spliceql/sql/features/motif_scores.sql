-- One row per exon, region, motif group and tissue: the thesis's score S.
-- key: exon_id, region, motif_group, tissue
with sums as (
    select
        exon_id,
        len(signed) // 5 as group_count,
        generate_subscripts(signed, 1) - 1 as place,
        unnest(signed) as signed_sum,
        unnest(unsigned) as unsigned_sum
    from feature_vectors
)

select
    exon_id,
    ['up_up', 'up', 'exon', 'down', 'down_down'][place // group_count + 1]
        as region,  -- up_up, up, exon, down or down_down
    motif_group,
    tissue,
    signed_sum * weight as score,  -- S: the sum over hits of M C T, over Ce in the exon
    unsigned_sum::double as hits,  -- the sum over scored hits of C, which is their number with no weights
    weight,
    relative_expression
from sums
join group_weights on group_id = place % group_count
