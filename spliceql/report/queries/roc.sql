-- ROC curves
-- One line per model and tissue.
select model, tissue, fp_rate, tp_rate from roc_curves
order by model != 'default', model, tissue, point
