-- One row per high or low exon and tissue: the default model's prediction, from a fit that saw no
-- exon of its fold.
-- key: exon_id, tissue
-- check: p_high between 0 and 1
create table inclusion_predictions (
    exon_id text,
    tissue text,
    eil double,  -- the measured inclusion level
    label text,  -- high or low
    p_high double,  -- the probability that it is high rather than low; not a level
    fold integer  -- its cross-validation fold, from 0
);
