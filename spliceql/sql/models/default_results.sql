-- One row per tissue: how the default model did out of fold. Read it through model_metrics.
-- key: model, tissue
-- other columns: as in bayes1_results
-- internal
create table default_results (
    model text,  -- default
    tissue text
);
