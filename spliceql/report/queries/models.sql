-- The models compared
-- Out of fold, split by gene, with low inclusion as the positive class. The command compare adds the thesis's other models.
select
    model, tissue, roc_auc, average_precision, balanced_accuracy, mcc, low_exons, high_exons, status
from model_metrics
order by model != 'default', model, tissue
