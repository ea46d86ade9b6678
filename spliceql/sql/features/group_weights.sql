-- One row per tissue and motif group: its weight T. With no tissue at all, tissue is NULL.
-- key: tissue, group_id
-- internal
-- stored
-- optional: eil, factor_expression
with with_inclusion as (
    select distinct tissue from eil
),

named as (
    select tissue from with_inclusion
    union all
    select min(tissue)
    from factor_expression
    where tissue_key(tissue) not in (select tissue_key(tissue) from with_inclusion)
    group by tissue_key(tissue)
)

select
    named.tissue,
    group_id,
    motif_group,
    coalesce(expression, 1)::double
        as weight,  -- the thesis's T: the factor's expression; 1 if predicted or not measured
    coalesce(relative_expression, 0)::double
        as relative_expression,  -- the default model's T; 0 if predicted or not measured
    expression is not null as is_measured  -- whether the tissue has a value for the group's factor
from motif_groups
left join named on true
left join factor_expression
    on factor_expression.factor = motif_groups.factor
    and tissue_key(factor_expression.tissue) = tissue_key(named.tissue)
