-- One row per value of a numeric column in the project's own relations marked `-- features`.
-- The inclusion models take each such column as a feature.
-- internal
create table user_features (
    exon_id text,
    tissue text,  -- NULL where the relation has no tissue column
    feature text,  -- the column's name
    value float  -- its value; true is 1
);
