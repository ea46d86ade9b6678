-- One row per splicing factor and tissue in which it was measured. The expression table goes before reads.
-- key: factor, tissue
-- stored
-- any: expression, rpkm
with factors as (
    select distinct factor from motifs where factor is not null
),

levels as (
    select gene_name, tissue, value, 'table' as source from expression
    union all
    select gene_name, tissue, rpkm, 'reads' from rpkm
),

measured as (
    -- A symbol on several rows, as on X and Y or on a patch, takes the greatest.
    select factor, tissue, source, max(value) as expression
    from levels
    join factors on upper(gene_name) = upper(factor)
    where value is not null
    group by all
)

select
    factor,
    tissue,
    expression,  -- in the table's units, or RPKM
    source,  -- table or reads
    relative_expression(expression, median(expression) over (partition by factor, source))
        as relative_expression  -- log2 of its ratio to the factor's median over that source's tissues
from measured
qualify row_number() over (partition by factor, tissue_key(tissue) order by source desc, tissue) = 1
