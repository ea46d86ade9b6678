-- One row per tissue and feature: high exons against low ones. A tissue needs two of each.
-- key: tissue, feature
create table feature_tests (
    tissue text,
    feature text,  -- a column of exon_features or exon_signals, or one of user_features
    high_exons integer,  -- the high exons that have a value
    low_exons integer,  -- the low exons that have a value
    mean_high double,  -- its mean in high exons
    mean_low double,  -- its mean in low exons
    t double,  -- Welch's t, or Student's; above 0 where high exons have more; NULL if none differ
    p_value double,  -- two-sided
    q_value double  -- corrected for the tissue's features by Benjamini and Hochberg's rule
);
