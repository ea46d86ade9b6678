-- One row per alternative event, from the annotation, observed junctions and rMATS files. The
-- inclusion form has the stretch from chrom_start to chrom_end, and the other form lacks it.
-- key: event_id
-- order: chrom, chrom_start
-- stored
-- any: gene_events, table_events
-- optional: genes, retention_events
with candidates as (
    select found.*, genes.gene_name, false as is_listed
    from (
        from gene_events
        union all by name
        select *, 'retained_intron' as event_type, true as is_strict from retention_events
    ) as found
    join genes using (gene_id, chrom)
    union all by name
    select distinct
        event_type, gene_id, gene_name, chrom, strand, exon_start, exon_end, other_start, other_end, left_end, right_start,
        event_type not in ('alt5', 'alt3') or exon_start = other_start or exon_end = other_end as is_strict,
        false as is_annotated, true as is_listed
    from table_events
),

identified as (
    select *, event_id(
        event_type, chrom, strand, exon_start, exon_end, other_start, other_end, left_end, right_start
    ) as event_id
    from candidates
    qualify row_number() over (
        partition by event_id
        order by is_annotated desc, is_listed, is_strict desc, exon_end - exon_start, other_end - other_start, gene_id, gene_name
    ) = 1
)

select
    event_id,  -- type:chrom:stretch:intron:strand, 1-based and inclusive; a retained intron has its exon for the stretch
    event_type,
    gene_id,
    gene_name,
    chrom,
    case
        when event_type = 'retained_intron' or other_end = left_end then left_end
        else exon_start
    end as chrom_start,  -- first base, 0-based, of the cassette, the extension, the intron or the first exclusive exon
    case
        when event_type = 'retained_intron' or other_start = right_start then right_start
        else exon_end
    end as chrom_end,  -- one past its last
    strand,
    span_id(chrom, exon_start, exon_end, strand) as exon_id,  -- the exon of the inclusion form
    exon_start,
    exon_end,
    span_id(chrom, other_start, other_end, strand) as other_exon_id,  -- the exon that the other form has instead, if any
    other_start,
    other_end,
    left_end,
    right_start,
    is_strict,
    is_annotated
from identified
