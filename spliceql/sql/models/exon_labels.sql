-- One row per exon and tissue with a measured inclusion level: its class.
-- key: exon_id, tissue
select
    exon_id,
    tissue,
    eil,
    case
        when eil > setting('models.high') then 'high'
        when eil < setting('models.low') then 'low'
        else 'middle'
    end as label  -- high, low, or middle if between the cut-offs
from eil
where eil is not null
