"""Seeded tables of features and classes."""

import numpy as np

from spliceql.models.inclusion.study import Features, Study


def table(seed, exons=400, features=8, missing=0.0):
    """Rows that shift with the class by various amounts; some have ties, some are near-copies."""
    random = np.random.default_rng(seed)
    high = random.random(exons) < 0.6
    values = random.normal(size=(features, exons)) + np.outer(np.linspace(0, 3, features), high)
    values[1::2] = values[::2] + random.normal(0, 0.3, values[::2].shape)
    values[::3] = values[::3].round()
    values = (values * 64).round() / 64  # exact in text and in single precision
    values[random.random(values.shape) < missing] = np.nan
    return values.astype(np.float32), high


def names_of(values):
    return [f"f{row}" for row in range(len(values))]


def study_of(values, eil, motifs=0, weights=None, varying=None, folds=5):
    """Loci of four exons each."""
    eil = np.atleast_2d(eil).astype(float)
    tissues, exons = eil.shape
    loci = np.arange(exons) // 4
    varying = np.zeros((0, tissues, exons)) if varying is None else varying
    weights = np.ones((len(values), tissues)) if weights is None else weights
    arrays = (array.astype(np.float32) for array in (values, weights, varying))
    names = [f"t{number}" for number in range(tissues)]
    return (
        Study(names, eil, loci, loci % folds, np.arange(exons) % 2 == 0),
        Features(names_of([*values, *varying]), *arrays, motifs),
    )
