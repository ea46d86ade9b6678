"""Cross-validates the default model, and says what lies behind each prediction."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.models.inclusion.curves import Curves, Reals
from spliceql.models.inclusion.evaluation import evaluate, roc_auc
from spliceql.models.inclusion.study import Features, Study, shortfall
from spliceql.models.odds import sigmoid
from spliceql.settings.models import Models

BATCH_CELLS = 1 << 23


@dataclass(frozen=True)
class Explained:
    """Predictions for some exons, with the features that move each the most in any tissue."""

    exons: Indices
    log_odds: Reals
    """By tissue and exon."""
    features: Indices
    """By exon and rank."""
    terms: NDArray[np.float32]
    """By exon, rank and tissue: that feature's part of the log odds."""


def pooled_shortfall(study: Study, settings: Models) -> str | None:
    """Why there can be no default model. An exon counts if it is low, or high, in any tissue."""
    lows = study.folds[(study.eil < settings.low).any(axis=0)]
    highs = study.folds[(study.eil > settings.high).any(axis=0)]
    is_high = np.arange(len(lows) + len(highs)) >= len(lows)
    return shortfall(is_high, np.concatenate([lows, highs]), settings.min_class_exons)


def explain(curves: Curves, features: Features, exons: Indices, most: int) -> Iterator[Explained]:
    used, shared, tissues = curves.used(), len(features.values), len(curves.baselines)
    size = max(1, BATCH_CELLS // (tissues * max(len(used), 1)))
    for start in range(0, len(exons), size):
        batch = exons[start : start + size]
        terms = np.empty((len(used), tissues, len(batch)), np.float32)
        for row, k in enumerate(used):
            values = features.values[k] if k < shared else features.varying[k - shared]
            terms[row] = curves.log_odds(k, values.take(batch, axis=-1))
        leading = np.argsort(-np.abs(terms).max(axis=1), axis=0, kind="stable")[:most].T
        yield Explained(
            batch,
            curves.baselines[:, None] + terms.sum(axis=0, dtype=np.float64),
            np.array(used, np.int64)[leading],
            terms[leading, :, np.arange(len(batch))[:, None]],
        )


def results(
    study: Study, log_odds: Reals | None, unfitted: str | None, settings: Models
) -> Iterator[dict[str, Any]]:
    """Each tissue's row of results, from out-of-fold log odds by tissue and exon."""
    for tissue, name in enumerate(study.tissues):
        exons, high = study.labelled(tissue, settings.low, settings.high)
        status = unfitted or shortfall(high, study.folds[exons], settings.min_class_exons)
        p_high = None if status or log_odds is None else sigmoid(log_odds[tissue, exons])
        yield {
            "model": "default",
            "tissue": name,
            "status": status or "ok",
            **evaluate(high, p_high, study.is_cassette[exons], settings),
        }


def specificity(study: Study, log_odds: Reals, settings: Models) -> Iterator[dict[str, Any]]:
    """How much the model knows of each tissue, beyond what it knows of the exon."""
    measured = np.isfinite(study.eil)
    tissues, totals = measured.sum(axis=0), np.nansum(study.eil, axis=0)
    p_high, blind = sigmoid(log_odds), log_odds.mean(axis=0)
    mean_p = p_high.mean(axis=0, where=measured)
    for tissue, name in enumerate(study.tissues):
        exons, high = study.labelled(tissue, settings.low, settings.high)
        shared = np.flatnonzero(measured[tissue] & (tissues > 1))
        if len(shared) == 0 or shortfall(high, study.folds[exons], settings.min_class_exons):
            continue
        elsewhere = (totals - study.eil[tissue]) / np.maximum(tissues - 1, 1)
        known = tissues[exons] > 1
        observed = (study.eil[tissue] - totals / tissues)[shared]
        predicted = (p_high[tissue] - mean_p)[shared]
        varies = min(observed.std(), predicted.std()) > 1e-9
        yield {
            "tissue": name,
            "roc_auc": roc_auc(high, log_odds[tissue, exons]),
            "blind_roc_auc": roc_auc(high, blind[exons]),
            "other_tissues_roc_auc": roc_auc(high[known], elsewhere[exons[known]]),
            "exons": len(shared),
            "deviation_correlation": np.corrcoef(observed, predicted)[0, 1] if varies else None,
        }
