"""The default model: one additive logistic model over all tissues.

It is built from parts that are fitted on one row per exon, so their cost hardly grows with the
tissues. A last regression, on predictions for inner folds, weighs the parts and calibrates them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, lars_path_gram

from spliceql.bases import Indices
from spliceql.models.inclusion.curves import CURVED, STRAIGHT, Curves, Ramps, Reals
from spliceql.models.inclusion.sampling import at_most
from spliceql.models.inclusion.study import Features, Study
from spliceql.models.odds import sigmoid
from spliceql.settings.models import Models

PARTS = 4
INNER_FOLDS = 3
RISE_VARIANCE = 0.2
"""The prior variance of the log odds gained over one ramp, in all tissues."""
TISSUE_RISE_VARIANCE = 0.1
"""The same for what one tissue adds to that."""
VAGUE = 10.0
"""The same for the weight of a part."""
MOTIF_EVIDENCE = 2.5
"""The standard errors that a motif's effect must pass to enter the model."""
MOST_CELLS = 100_000
"""Pairs of exon and tissue in the last regression, which has only a few weights."""


@dataclass(frozen=True)
class Design:
    """Some exons, recoded."""

    rows: Reals
    """By ramp and exon: a row of ones, then the measures, then the motif sums."""
    expression: Reals
    """By motif row and tissue."""
    targets: Reals
    """By tissue and exon: 0 if low, 1 if high, in proportion between them, NaN if not measured."""

    def take(self, exons: NDArray[np.bool_]) -> "Design":
        return Design(self.rows.compress(exons, axis=1), self.expression, self.targets[:, exons])


def fit(study: Study, features: Features, exons: Indices, settings: Models) -> Curves:
    """Learn from these exons. The weights of the motif sums are log relative expression."""
    random = np.random.default_rng(settings.seed)
    exons = exons[at_most(len(exons), settings.max_exons, random)]
    eil = study.eil[:, exons]
    ramps, design = _recode(features, exons, np.interp(eil, [settings.low, settings.high], [0, 1]))
    parts, scores = _parts(design), np.zeros((PARTS, *eil.shape))
    folds = _inner_folds(study.loci[exons])
    for inner in range(INNER_FOLDS):
        test = folds == inner
        scores[:, :, test] = _parts(design.take(~test)) @ design.rows[:, test]

    cells = np.flatnonzero(np.isfinite(eil))
    cells = cells[at_most(len(cells), MOST_CELLS, random)]
    inputs = [scores.reshape(PARTS, -1)[:, cells]]
    for by_tissue in features.varying[:, :, exons]:
        ramps.append(Ramps.fit(by_tissue.flat[cells], CURVED))
        inputs.append(ramps[-1](by_tissue.flat[cells]))
    weights, intercept = _weigh(np.vstack(inputs), design.targets.flat[cells], len(exons))

    rises = np.tensordot(weights[:PARTS], parts, 1)
    varying_rises = np.tile(weights[PARTS:], (len(eil), 1))
    return Curves(ramps, np.hstack([rises[:, 1:], varying_rises]), rises[:, 0] + intercept)


def _inner_folds(loci: Indices) -> Indices:
    """By locus. If one fold would hold most exons, and leave few to learn from, equal runs of them.

    With no annotation, a compact genome has one locus for each chromosome.
    """
    folds = loci % INNER_FOLDS
    if 2 * np.bincount(folds).max() <= len(loci):
        return folds
    return np.argsort(np.argsort(loci, kind="stable")) * INNER_FOLDS // len(loci)


def _recode(features: Features, exons: Indices, targets: Reals) -> tuple[list[Ramps], Design]:
    values = features.values.take(exons, axis=1)
    first_motif = len(values) - features.motifs
    ramps = [Ramps.fit(row, CURVED) for row in values[:first_motif]]
    split = 1 + sum(map(len, ramps))
    ramps += [Ramps.fit(row, STRAIGHT) for row in values[first_motif:]]
    rows = np.vstack([np.ones(len(exons)), *(r(row) for r, row in zip(ramps, values, strict=True))])
    expression = features.weights.repeat([len(r) for r in ramps], axis=0)[split - 1 :]
    return ramps, Design(rows, expression.astype(np.float64), targets)


def _parts(design: Design) -> Reals:
    """Weights by part, tissue and row: measures, motifs, motifs by expression, and the tissue."""
    split, targets = len(design.rows) - len(design.expression), design.targets
    measures, motifs = design.rows[:split], design.rows[split:]
    parts = np.zeros((PARTS, len(targets), len(design.rows)))
    usual = np.nanmean(targets, axis=0)
    slopes, intercept = _logistic(measures[1:], usual, 1.0, RISE_VARIANCE)
    parts[0, :, :split] = shared = np.concatenate([[intercept], slopes])

    # Each further part is one Newton step on what the parts before it leave unexplained.
    p = sigmoid(shared @ measures)
    parts[1, :, split:] = _sparse_step(_gram(motifs, p * (1 - p)), motifs @ (usual - p), 1.0)

    # Tissue effects are learned within exons, from those whose level can still move.
    deviations, movable = np.nan_to_num(targets - usual), usual * (1 - usual)
    dispersion = (deviations**2).mean(axis=0).sum() / max(movable.sum(), 1e-9)
    relative = design.expression - design.expression.mean(axis=1, keepdims=True)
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


def _weigh(inputs: Reals, targets: Reals, exons: int) -> tuple[Reals, float]:
    """Weigh the parts on all levels; then calibrate their sum on the high and the low alone."""
    count = exons / len(targets)  # an exon counts once, however many tissues it has
    while True:
        weights, _ = _logistic(inputs, targets, count, VAGUE)
        if (weights[:PARTS] >= 0).all():
            break
        inputs[:PARTS][weights[:PARTS] < 0] = 0  # what predicts the wrong way is noise
    labelled = (targets == 0) | (targets == 1)
    [slope], intercept = _logistic(
        weights[None] @ inputs[:, labelled], targets[labelled], count, VAGUE
    )
    return weights * max(slope, 0), intercept


def _logistic(rows: Reals, shares: Reals, count: float, variance: float) -> tuple[Reals, float]:
    """A share between 0 and 1 is that much of a high exon and the rest of a low one."""
    # One made-up average exon, half high, keeps both classes present in any fold.
    points = np.vstack([rows.T, np.zeros(len(rows))])
    shares, counts = np.append(shares, 0.5), np.append(np.full(len(shares), count), 1.0)
    weights = np.concatenate([(1 - shares) * counts, shares * counts])
    is_high, exons = np.divmod(np.flatnonzero(weights), len(shares))
    model = LogisticRegression(C=variance, solver="newton-cholesky")
    model.fit(points[exons], is_high, weights[weights > 0])
    return model.coef_[0], model.intercept_[0]
