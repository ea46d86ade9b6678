-- One row per tissue and node of its bayes1 network, fitted on all the tissue's labelled exons.
-- key: model, tissue, node
create table bayes1_networks (
    model text,  -- the network's name in model_metrics
    tissue text,
    position integer,  -- 0 for the class; every node comes after its parents
    node text,  -- inclusion (the class: low, high), or a column of exon_features that has a cut
    parents text[],  -- the nodes that it depends on
    cuts double[],  -- between its bins; a value equal to a cut is in the lower bin
    usual_bin integer,  -- the bin, from 0, that a missing value takes
    probabilities double[]  -- P(bin | parents), by each parent's bin in turn and then its own
);
