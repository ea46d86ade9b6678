-- One row per tissue and model that only `compare` fits. Read it through model_metrics.
-- key: model, tissue
-- on request
-- other columns: as in bayes1_results
-- internal
create table compared_results (
    model text,  -- bayes1, bayes10, svm or tree; a suffix names one changed setting
    tissue text
);
