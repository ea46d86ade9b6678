-- One row per exon and each class that the profiles compare it in.
-- key: exon_id, tissue, exon_class
-- internal
-- any: constitutive_exons, events, exon_labels
select
    exon_id,
    null::text as tissue,  -- the tissue's name; NULL for constitutive and skipped
    'constitutive'
        as exon_class  -- constitutive, skipped (a cassette), high, low, or a tenth of EIL such as 0.2-0.3
from constitutive_exons
union all
select distinct exon_id, null, 'skipped' from events where event_type = 'cassette'
union all
select exon_id, tissue, label from exon_labels where label <> 'middle'
union all
select
    exon_id,
    tissue,
    [
        '0.0-0.1', '0.1-0.2', '0.2-0.3', '0.3-0.4', '0.4-0.5',
        '0.5-0.6', '0.6-0.7', '0.7-0.8', '0.8-0.9', '0.9-1.0'
    ][least(floor(eil * 10 + 1e-6), 9)::integer + 1]
from exon_labels
