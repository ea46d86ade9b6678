"""Judges out-of-fold probabilities. As in the thesis, low is the positive class."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spliceql.settings.models import Models

CURVE_POINTS = 200
CALIBRATION_BINS = 10
_COUNT, _REAL = pa.int32(), pa.float64()
_TENTH = {"bin": _COUNT, "exons": _COUNT, "p_high": _REAL, "share_high": _REAL}
RESULTS = pa.schema(
    dict.fromkeys(["model", "tissue", "status", "sampling", "discretisation"], pa.string())
    | dict.fromkeys(["low_exons", "high_exons", "true_positives", "false_positives"], _COUNT)
    | dict.fromkeys(["low_cutoff", "high_cutoff", "roc_auc", "cassette_roc_auc"], _REAL)
    | dict.fromkeys(["average_precision", "brier_score"], _REAL)
    | {"roc_curve": pa.list_(pa.struct({"fp_rate": _REAL, "tp_rate": _REAL}))}
    | {"calibration_curve": pa.list_(pa.struct(_TENTH))}
)


def evaluate(
    high: NDArray[np.bool_],
    p_high: NDArray[np.float64] | None,
    is_cassette: NDArray[np.bool_],
    settings: Models,
) -> dict[str, Any]:
    """The counts and curves from which `model_metrics` follows; with no predictions, the counts."""
    sizes = {
        "low_cutoff": settings.low,
        "high_cutoff": settings.high,
        "low_exons": int((~high).sum()),
        "high_exons": int(high.sum()),
    }
    if p_high is None:
        return sizes
    lows, highs = _called_low(high, p_high)
    shown = np.searchsorted(
        lows / lows[-1] + highs / highs[-1], np.linspace(0, 2, CURVE_POINTS + 1)
    )
    # Even odds between classes of equal size, which is how the thesis's balanced models call.
    called = p_high < high.mean()
    return sizes | {
        "true_positives": int((called & ~high).sum()),
        "false_positives": int((called & high).sum()),
        "roc_auc": _area(lows, highs),
        "cassette_roc_auc": roc_auc(high[is_cassette], p_high[is_cassette]),
        "average_precision": float(
            (np.diff(lows) * lows[1:] / (lows + highs)[1:]).sum() / lows[-1]
        ),
        "brier_score": float(np.mean((p_high - high) ** 2)),
        "roc_curve": [
            {"fp_rate": highs[k] / highs[-1], "tp_rate": lows[k] / lows[-1]}
            for k in np.unique(shown)
        ],
        "calibration_curve": _calibration(high, p_high),
    }


def roc_auc(high: NDArray[np.bool_], p_high: NDArray[np.floating]) -> float | None:
    """None unless both classes occur."""
    return _area(*_called_low(high, p_high)) if 0 < high.sum() < len(high) else None


def _called_low(
    high: NDArray[np.bool_], p_high: NDArray[np.floating]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The low and the high exons at or under each distinct probability, after a first 0 and 0."""
    thresholds = np.concatenate([[-np.inf], np.unique(p_high)])
    lows, highs = (np.sort(p_high[c]).searchsorted(thresholds, "right") for c in (~high, high))
    return lows, highs


def _area(lows: NDArray[np.int64], highs: NDArray[np.int64]) -> float:
    return float(np.trapezoid(lows, highs) / (lows[-1] * highs[-1]))


def _calibration(high: NDArray[np.bool_], p_high: NDArray[np.float64]) -> list[dict[str, Any]]:
    bins = np.minimum(p_high * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    exons, predicted, observed = (np.bincount(bins, weights) for weights in (None, p_high, high))
    return [
        {
            "bin": int(k),
            "exons": int(exons[k]),
            "p_high": predicted[k] / exons[k],
            "share_high": observed[k] / exons[k],
        }
        for k in np.flatnonzero(exons)
    ]
