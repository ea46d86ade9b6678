-- One row per tissue and feature, ranked by how well it alone tells high exons from low.
-- key: tissue, feature
create table feature_ranking (
    tissue text,
    feature text,  -- a column of exon_features or exon_signals, or one of user_features
    rank integer,  -- 1 for the tissue's greatest chi_square
    chi_square double,  -- of its MDL bins against the class; 0 where no cut is worth making
    bins integer  -- how many bins it has
);
