"""Fits the risk of disruption, with and without a measured level, as one set of trees."""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from spliceql.bases import Indices
from spliceql.models.effects.outcome import Reals
from spliceql.models.effects.risk import Risk

TREES, DEPTH, RATE = 200, 4, 0.05
BINS, INPUTS_TRIED, ROWS_USED = 24, 8, 0.7
RIDGE = np.array([10, 10, 60])
"""Added to a leaf's curvature, for each output."""
LINEAR_SHARE = 0.6
"""The trees start from the linear model at this share of its strength. From all of it, or none,
they end worse."""


def fit_risk(inputs: Reals, disrupts: Reals, firm: Reals, random: np.random.Generator) -> Risk:
    """`inputs` is as `risk_inputs` gives it, and `firm` is each reference's firmness."""
    linear = _linear(inputs, disrupts, firm)
    outputs = inputs.T @ linear[:-1] + linear[-1]
    # Thresholds lie thickest among the variants that are in doubt.
    doubt = expit(outputs[:, 0]) * expit(-outputs[:, 0])
    shares = np.arange(1, BINS) / BINS
    cuts = np.quantile(inputs, shares, axis=1, weights=doubt, method="inverted_cdf").T
    bins = np.array([np.searchsorted(*pair) for pair in zip(cuts, inputs, strict=True)])
    linear *= LINEAR_SHARE
    linear[-1] += (1 - LINEAR_SHARE) * np.array([*[np.log(disrupts.mean())] * 2, linear[-1, 2]])
    outputs = inputs.T @ linear[:-1] + linear[-1]
    reach = np.column_stack([np.ones((len(firm), 2)), firm])
    splits, leaves = [], []
    for _ in range(TREES):
        given = outputs[:, 1] + outputs[:, 2] * firm
        chances = expit(np.column_stack([outputs[:, 0], given, given]))
        used = random.random((len(firm), 1)) < ROWS_USED
        slopes = (disrupts[:, None] - chances) * reach * used
        curves = chances * (1 - chances) * reach**2 * used
        split, leaf = _grow(bins, slopes[:, 0] + slopes[:, 1], curves[:, 0] + curves[:, 1], random)
        slope, curve = (
            np.column_stack([np.bincount(leaf, column, 2**DEPTH) for column in values.T])
            for values in (slopes, curves)
        )
        splits.append(split)
        leaves.append(RATE * slope / (curve + RIDGE))
        outputs += leaves[-1][leaf]
    asked, cut = np.moveaxis(np.array(splits), 2, 0)
    bounds = np.array([inputs.min(axis=1), inputs.max(axis=1)])
    return Risk(bounds, linear, asked, cuts[asked, cut], np.array(leaves))


def _linear(inputs: Reals, disrupts: Reals, firm: Reals) -> Reals:
    """Two logistic regressions. In the second, the slope on firmness follows the first input."""
    mean, spread = inputs.mean(axis=1), inputs.std(axis=1) + 1e-3
    scaled = (inputs.T - mean) / spread
    alone, given = (
        LogisticRegression(C=0.1, max_iter=500).fit(columns, disrupts)
        for columns in (scaled, np.column_stack([scaled, firm * scaled[:, 0], firm]))
    )
    weights = np.column_stack([alone.coef_[0], given.coef_[0, :-2], np.zeros(len(inputs))])
    weights[0, 2] = given.coef_[0, -2]
    weights /= spread[:, None]
    intercepts = np.array([alone.intercept_[0], given.intercept_[0], given.coef_[0, -1]])
    return np.vstack([weights, intercepts - mean @ weights])


def _grow(
    bins: Indices, slopes: Reals, curves: Reals, random: np.random.Generator
) -> tuple[list[tuple[int, int]], Indices]:
    """The input and cut of each depth, and each row's leaf."""
    split, leaf, ridge = [], np.zeros(len(slopes), np.int64), RIDGE[0] + RIDGE[1]
    for depth in range(DEPTH):
        tried = random.choice(len(bins), INPUTS_TRIED, replace=False)
        cells = leaf * BINS + bins[tried]
        slope, curve = (
            np.array([np.bincount(cell, values, BINS << depth) for cell in cells])
            .reshape(INPUTS_TRIED, -1, BINS)
            .cumsum(axis=2)
            for values in (slopes, curves)
        )
        above = (slope[..., -1:] - slope) ** 2 / (curve[..., -1:] - curve + ridge)
        gain = (slope**2 / (curve + ridge) + above).sum(axis=1)[:, :-1]
        best, cut = np.unravel_index(gain.argmax(), gain.shape)
        split.append((int(tried[best]), int(cut)))
        leaf = 2 * leaf + (bins[tried[best]] > cut)
    return split, leaf
