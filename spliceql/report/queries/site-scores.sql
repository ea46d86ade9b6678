-- Splice sites of high and low exons
-- MaxEnt scores in one tissue. Scores under -5 are shown at -5.
with scores as (
    select label, 'acceptor' as site, acceptor_score as score, tissue
    from exon_labels join splice_sites using (exon_id)
    union all
    select label, 'donor', donor_score, tissue
    from exon_labels join splice_sites using (exon_id)
)
select tissue, site, label, floor(greatest(score, -5)) as bits, count(*) as exons
from scores
where tissue = $tissue and label != 'middle' and score is not null
group by all
order by all
