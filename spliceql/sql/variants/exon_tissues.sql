-- One row per exon that can be scored and tissue, measured or not: what an effect starts from.
-- With no inclusion data, one row per exon, whose tissue is NULL.
-- internal
-- key: exon_id, tissue
-- optional: eil, exon_genes
-- stored
with tissue_names as (
    select tissue, row_number() over (order by tissue)::integer as tissue_number
    from (select distinct tissue from eil)
),

scored_exons as (
    select exon_spans.exon_id, gene_id, gene_name
    from exon_spans
    left join exon_genes on exon_genes.exon_id = exon_spans.exon_id and is_primary
    where is_internal or is_listed
)

select
    exon_id,
    gene_id,
    gene_name,
    tissue,
    tissue_number,  -- the tissue's place by name, from 1
    eil  -- the measured inclusion level; NULL where there is none
from scored_exons
left join tissue_names on true
left join eil using (exon_id, tissue)
