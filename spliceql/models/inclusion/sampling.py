"""Chooses the exons that one fit learns from. Each function gives sorted indices."""

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices


def at_most(count: int, most: int, random: np.random.Generator) -> Indices:
    return np.arange(count) if count <= most else np.sort(random.choice(count, most, replace=False))


def balanced(high: NDArray[np.bool_], most: int, random: np.random.Generator) -> Indices:
    """As many of each class, drawn at random."""
    classes = np.flatnonzero(~high), np.flatnonzero(high)
    size = min(*map(len, classes), most // 2)
    return np.sort(np.concatenate([c[at_most(len(c), size, random)] for c in classes]))


def thinned(high: NDArray[np.bool_], most: int, random: np.random.Generator) -> Indices:
    """Both classes in their own proportions, unless that would leave almost none of one."""
    classes = np.flatnonzero(~high), np.flatnonzero(high)
    sizes = [max(len(c) * most // len(high), most // 20) for c in classes]
    kept = [c[at_most(len(c), size, random)] for c, size in zip(classes, sizes, strict=True)]
    return np.sort(np.concatenate(kept))


def without_tomek_links(points: NDArray[np.floating], high: NDArray[np.bool_]) -> Indices:
    """Where a high and a low exon are each other's nearest, the one of the larger class goes."""
    from sklearn.neighbors import NearestNeighbors

    nearest = NearestNeighbors(n_neighbors=1).fit(points).kneighbors(return_distance=False)[:, 0]
    linked = (nearest[nearest] == np.arange(len(high))) & (high != high[nearest])
    return np.flatnonzero(~(linked & (high == (high.mean() >= 0.5))))
