"""The default model: one additive logistic model over all tissues.

It is built from parts. Three are fitted on one row per exon, so their cost does not grow with the
tissues. A last regression, on predictions for inner folds, weighs the parts and calibrates them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, lars_path_gram

from spliceql.bases import Indices
from spliceql.models.effects.outcome import sigmoid
from spliceql.models.inclusion.curves import CURVED, STRAIGHT, Curves, Ramps, Reals
from spliceql.models.inclusion.sampling import at_most, thinned
from spliceql.models.inclusion.study import Features, Study
from spliceql.settings.models import Models

INNER_FOLDS = 3
RISE_VARIANCE = 0.2
"""The prior variance of the log odds gained over one ramp, in all tissues."""
TISSUE_RISE_VARIANCE = 0.02
"""The same for what one tissue adds to that."""
MOTIF_EVIDENCE = 2.5
"""The standard errors that a motif's effect must pass to enter the model."""
MOST_CELLS = 200_000
"""Pairs of exon and tissue in the last regression, which has only a few weights."""


@dataclass(frozen=True)
class Design:
    """Some exons, recoded. The first row of `measures` is all ones."""

    measures: Reals
    motifs: Reals
    targets: Reals
    """By tissue and exon: 0 if low, 1 if high, in proportion between them, NaN if not measured."""

    def take(self, exons: NDArray[np.bool_]) -> "Design":
        return Design(*(rows.compress(exons, axis=1) for rows in vars(self).values()))


def fit(study: Study, features: Features, exons: Indices, settings: Models) -> Curves:
    """Learn from these exons. The weights of the motif sums are log relative expression."""
    random = np.random.default_rng(settings.seed)
    exons = exons[at_most(len(exons), settings.max_exons, random)]
    values, varying = features.values.take(exons, axis=1), features.varying[:, :, exons]
    first_motif = len(values) - features.motifs
    ramps = [
        Ramps.fit(row, CURVED if k < first_motif else STRAIGHT) for k, row in enumerate(values)
    ]
    varying_ramps = [Ramps.fit(rows.ravel(), CURVED) for rows in varying]
    recoded = np.vstack(
        [np.ones(len(exons)), *(r(row) for r, row in zip(ramps, values, strict=True))]
    )
    split = 1 + sum(map(len, ramps[:first_motif]))
    expression = features.weights[first_motif:].repeat(
        [len(r) for r in ramps[first_motif:]], axis=0
    )
    eil = study.eil[:, exons]
    targets = np.interp(eil, [settings.low, settings.high], [0, 1])
    design = Design(recoded[:split], recoded[split:], targets)

    cells = np.flatnonzero((eil < settings.low) | (eil > settings.high))
    cells = cells[thinned(eil.flat[cells] > settings.high, MOST_CELLS, random)]
    parts = _parts(design, expression)
    scores = np.zeros((len(parts), *eil.shape))
    for inner in range(INNER_FOLDS):
        test = study.loci[exons] % INNER_FOLDS == inner
        if not test.all():
            scores[:, :, test] = _parts(design.take(~test), expression) @ recoded[:, test]
    own = [r(rows.flat[cells]) for r, rows in zip(varying_ramps, varying, strict=True)]
    inputs = np.vstack([scores.reshape(len(parts), -1)[:, cells], *own])
    weights, intercept = _weigh(inputs, eil, cells, len(parts), settings)

    rises = np.tensordot(weights[: len(parts)], parts, 1)
    varying_rises = np.tile(weights[len(parts) :], (len(eil), 1))
    return Curves(
        ramps + varying_ramps, np.hstack([rises[:, 1:], varying_rises]), rises[:, 0] + intercept
    )


def _parts(design: Design, expression: NDArray[np.float32]) -> Reals:
    """Weights by part, tissue and row: of measures, motifs, motifs by expression, and the tissue."""
    measures, motifs, targets = design.measures, design.motifs, design.targets
    split = len(measures)
    parts = np.zeros((4, len(targets), split + len(motifs)))
    usual = np.nanmean(targets, axis=0)
    slopes, intercept = _logistic(measures[1:], usual, np.ones(len(usual)), RISE_VARIANCE)
    parts[0, :, :split] = shared = np.concatenate([[intercept], slopes])

    # Each further part is one Newton step on what the parts before it leave unexplained.
    p = sigmoid(shared @ measures)
    parts[1, :, split:] = _sparse_step(_gram(motifs, p * (1 - p)), motifs @ (usual - p), 1.0)

    # Tissue effects are learned within exons, from those whose level can still move.
    deviations, movable = np.nan_to_num(targets - usual), usual * (1 - usual)
    dispersion = (deviations**2).mean(axis=0).sum() / max(movable.sum(), 1e-9)
    relative = expression - expression.mean(axis=1, keepdims=True, dtype=np.float64)
    gram = _gram(motifs, movable) * (relative @ relative.T)
    gradient = ((motifs @ deviations.T) * relative).sum(axis=1)
    parts[2, :, split:] = relative.T * _sparse_step(gram, gradient, dispersion)

    left = deviations - (parts[2, :, split:] @ motifs) * movable * ~np.isnan(targets)
    gram = _gram(measures, movable) + np.eye(split) / TISSUE_RISE_VARIANCE
    parts[3, :, :split] = np.linalg.solve(gram, measures @ left.T).T
    return parts


def _gram(rows: Reals, weights: Reals) -> Reals:
    scaled = rows * np.sqrt(weights)
    return scaled @ scaled.T


def _sparse_step(gram: Reals, gradient: Reals, dispersion: float) -> Reals:
    """An elastic net: most motifs get no weight, and near-copies share theirs."""
    if len(gradient) == 0 or dispersion == 0:
        return np.zeros(len(gradient))
    scales = np.sqrt(np.diag(gram) + 1)
    correlations = gram / np.outer(scales, scales)
    np.fill_diagonal(correlations, 1.1)
    threshold = MOTIF_EVIDENCE * np.sqrt(dispersion)
    _, _, weights = lars_path_gram(
        gradient / scales, correlations, n_samples=1, alpha_min=threshold, return_path=False
    )
    return weights / scales


def _weigh(
    inputs: Reals, eil: Reals, cells: Indices, parts: int, settings: Models
) -> tuple[Reals, float]:
    """A part that predicts the wrong way is noise, and is dropped rather than reversed."""
    high = eil.flat[cells] > settings.high
    # The sample stands for all labelled cells, and an exon counts once however many tissues it has.
    labelled = np.array([(eil < settings.low).sum(), (eil > settings.high).sum()])
    stands_for = labelled / np.maximum(np.bincount(high, minlength=2), 1)
    counts = stands_for[high.astype(np.int64)] * eil.shape[1] / np.isfinite(eil).sum()
    while True:
        weights, intercept = _logistic(inputs, high.astype(np.float64), counts, 10.0)
        if (weights[:parts] >= 0).all():
            return weights, intercept
        inputs[:parts][weights[:parts] < 0] = 0


def _logistic(rows: Reals, shares: Reals, counts: Reals, variance: float) -> tuple[Reals, float]:
    """A share between 0 and 1 is that much of a high exon and the rest of a low one."""
    # One made-up average exon, half high, keeps both classes present in any fold.
    points = np.vstack([rows.T, np.zeros(len(rows))])
    shares, counts = np.append(shares, 0.5), np.append(counts, 1.0)
    weights = np.concatenate([(1 - shares) * counts, shares * counts])
    is_high, exons = np.divmod(np.flatnonzero(weights), len(shares))
    model = LogisticRegression(C=variance, solver="newton-cholesky", tol=1e-6)
    model.fit(points[exons], is_high, weights[weights > 0])
    return model.coef_[0], model.intercept_[0]
