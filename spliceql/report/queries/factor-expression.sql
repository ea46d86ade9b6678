-- Splicing factors by tissue
-- Each factor's expression, as log2 of its ratio to the median over tissues.
select factor, tissue, relative_expression from factor_expression
order by all
