-- One row per tissue: how bayes1 did out of fold. Read it through model_metrics.
-- key: model, tissue
-- internal
create table bayes1_results (
    model text,  -- default, bayes1, bayes10, svm or tree; a suffix names one changed setting
    tissue text,
    status text,  -- ok, or why the tissue has no model or no evaluation
    sampling text,  -- how the larger class was thinned in training
    discretisation text,  -- how a network's features were binned
    low_cutoff double,  -- low is an EIL below this
    high_cutoff double,  -- high is an EIL above this
    low_exons integer,  -- the low exons, which are the positive class
    high_exons integer,  -- the high exons
    true_positives integer,  -- low exons called low: p_high is under the tissue's share of high
    false_positives integer,  -- high exons called low
    roc_auc double,  -- area under the ROC curve, over all folds together
    cassette_roc_auc double,  -- the same on annotated cassette exons alone
    average_precision double,  -- of low exons; chance is their share
    brier_score double,  -- mean squared error of p_high
    roc_curve struct(fp_rate double, tp_rate double)[],  -- the rows of roc_curves
    calibration_curve struct(bin integer, exons integer, p_high double, share_high double)[]  -- the rows of calibration_curves
);
