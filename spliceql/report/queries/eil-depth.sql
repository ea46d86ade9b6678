-- Inclusion against depth
-- Exons in every tissue, by the junction reads behind their level. Depth should not shape the level.
select
    floor(8 * log10(junction_reads)) / 8 as log_reads,
    least(floor(20 * eil), 19) / 20 as eil,
    count(*) as exons
from eil
where eil is not null and junction_reads > 0
group by all
