-- One row per group of motifs. Each group has a feature in each region.
-- key: group_id
select
    group_id,
    motif_group,
    min(kind) as kind,
    min(factor) as factor,
    min(role) as role,
    list(word order by motif_id) as words  -- its motifs, in IUPAC letters
from motifs
group by group_id, motif_group
