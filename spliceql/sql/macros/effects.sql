-- Half of all measured levels lie above 0.99, where even the loss of a site would not show.
create macro clip_level(level) as
    case when level < 0.01 then 0.01 when level > 0.99 then 0.99 else level::double end;

-- The change in inclusion at a level, from a change in its logit: sigmoid(logit p + d) - p,
-- arranged so that no change gives exactly 0.
create macro delta_psi(level, change) as
    clip_level(level) * (1 - clip_level(level)) * (exp(change::double) - 1)
    / (1 + clip_level(level) * (exp(change::double) - 1));

-- The probability that a well-included exon loses half its inclusion. A measured level (NULL if
-- there is none) tells how firmly the exon is included; one under 0.7 counts as 0.7.
create macro p_disrupt(measured, risk, risk_intercept, risk_slope) as
    1 / (1 + exp(-case
        when measured is null then risk::double
        else risk_intercept + risk_slope * 15 * (greatest(clip_level(measured), 0.7) - 0.93)
    end));
