"""The thesis's descriptive analyses: which features part the classes, and which tissues agree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from spliceql.bases import Indices
from spliceql.models.inclusion.discretise import mdl_cuts
from spliceql.models.inclusion.network import bins_of, cross_table
from spliceql.models.inclusion.study import Features

BATCH = 1024
Columns = dict[str, NDArray[Any]]


def t_tests(
    features: Features, tissue: int, exons: Indices, high: NDArray[np.bool_], equal_variances: bool
) -> Columns:
    """For each feature, high against low. NaN if a class has under two values, or none differ."""
    highs, lows = (_moments(features, tissue, exons[members]) for members in (high, ~high))
    testable = (np.minimum(highs[2], lows[2]) > 1) & (highs[1] + lows[1] > 0)
    t, p, q = np.full((3, len(testable)), np.nan)
    if testable.any():
        moments = (column[testable] for column in (*highs, *lows))
        t[testable], p[testable] = stats.ttest_ind_from_stats(*moments, equal_var=equal_variances)
        q[testable] = stats.false_discovery_control(p[testable])
    return {
        "high_exons": highs[2],
        "low_exons": lows[2],
        "mean_high": highs[0],
        "mean_low": lows[0],
        "t": t,
        "p_value": p,
        "q_value": q,
    }


def _moments(features: Features, tissue: int, exons: Indices) -> NDArray[np.float64]:
    """Each feature's mean, standard deviation and count."""
    counts, sums, squares = np.zeros((3, len(features.names)))
    for start in range(0, len(exons), BATCH):
        values = features.in_tissue(tissue, exons[start : start + BATCH]).astype(np.float64)
        missing = np.isnan(values)
        values[missing] = 0
        counts += values.shape[1] - np.count_nonzero(missing, axis=1)
        sums += values.sum(axis=1)
        squares += np.vecdot(values, values)
    means = sums / np.where(counts, counts, np.nan)
    spread = squares - sums * means
    spread[spread < 1e-12 * squares] = 0  # a constant, but for rounding
    return np.array([means, np.sqrt(spread / np.maximum(counts - 1, 1)), counts])


def chi_squares(values: NDArray[np.float32], high: NDArray[np.bool_]) -> Columns:
    """Each feature's MDL bins against the class, as Weka ranks them. With no cut it scores 0."""
    all_cuts = mdl_cuts(values, high, merge_ties=True)
    scores = np.zeros(len(values))
    for row, cuts in enumerate(all_cuts):
        if len(cuts):
            bins = bins_of(values[row], cuts, missing=len(cuts) + 1)
            observed = cross_table([high, bins], [2, len(cuts) + 2])[:, :-1]
            expected = stats.contingency.expected_freq(observed)
            scores[row] = ((observed - expected) ** 2 / expected).sum()
    return {
        "rank": stats.rankdata(-scores, "ordinal"),
        "chi_square": scores,
        "bins": np.array([len(cuts) + 1 for cuts in all_cuts]),
    }


def tissue_distances(eil: NDArray[np.float64]) -> Columns:
    """For every ordered pair of rows, over the exons measured in both."""
    measured, levels = np.isfinite(eil).astype(np.float64), np.nan_to_num(eil)
    exons, sums = measured @ measured.T, levels @ measured.T
    squares, products = levels**2 @ measured.T, levels @ levels.T
    shared = np.where(exons > 0, exons, np.nan)
    spread = squares - sums**2 / shared
    spread[spread < 1e-9] = np.nan
    distances = np.sqrt(np.maximum(squares + squares.T - 2 * products, 0) / shared)
    correlations = (products - sums * sums.T / shared) / np.sqrt(spread * spread.T)
    return {
        "exons": exons.ravel(),
        "distance": distances.round(6).ravel(),
        "correlation": correlations.round(6).ravel(),
    }
