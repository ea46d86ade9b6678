-- One row per ordered pair of tissues: how far apart their inclusion levels are.
-- key: tissue, other_tissue
create table tissue_distances (
    tissue text,
    other_tissue text,  -- the second of the pair
    exons integer,  -- measured in both
    distance double,  -- root mean square difference in EIL over those exons
    correlation double  -- Pearson's r over those exons
);
