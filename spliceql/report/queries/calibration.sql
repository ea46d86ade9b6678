-- Calibration
-- Predictions of all tissues in ten bins. On the diagonal, a probability means what it says.
select
    model,
    sum(exons * p_high) / sum(exons) as p_high,
    sum(exons * share_high) / sum(exons) as share_high
from calibration_curves
group by model, bin
having sum(exons) >= 20
order by model != 'default', model, bin
