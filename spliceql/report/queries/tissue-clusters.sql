-- Tissues clustered by inclusion
-- Average linkage on the tissues' distances, beside the 150 exons that vary most. Grey is not measured.
select tissue, other_tissue, distance from tissue_distances
qualify count(*) over () > 1;

with varying as (
    select exon_id, avg(eil) as mean
    from eil
    group by exon_id
    having count(eil) > 0.5 * (select count(distinct tissue) from tissue_distances)
    order by stddev_pop(eil) desc, exon_id
    limit 150
)
select exon_id, tissue, eil from eil join varying using (exon_id)
order by mean, exon_id
