-- One row per exon and tissue: the thesis's features. A column GROUP__REGION is a motif group's score S.
-- key: exon_id, tissue
-- other columns: a feature of the exon in this tissue
create table exon_features (
    exon_id text,
    tissue text  -- the tissue's name; NULL if the project has no tissue
);
