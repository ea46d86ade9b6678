-- One row per model, tissue and node of the networks that only `compare` fits.
-- key: model, tissue, node
-- other columns: as in bayes1_networks
-- internal
create table compared_networks (
    model text,  -- the network's name in model_metrics
    tissue text,
    node text  -- inclusion (the class: low, high), or a column of exon_features that has a cut
);
