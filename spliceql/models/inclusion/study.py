"""What the inclusion models learn from, laid out so that no feature is held per tissue."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices


@dataclass(frozen=True)
class Features:
    """In a tissue, a feature is the exon's value times the tissue's weight. NaN is missing."""

    names: Sequence[str]
    """Of the rows of `values`, then of those of `varying`."""
    values: NDArray[np.float32]
    """By feature and exon."""
    weights: NDArray[np.float32]
    """By feature and tissue."""
    varying: NDArray[np.float32]
    """By feature, tissue and exon: users' features that have their own value in each tissue."""
    motifs: int = 0
    """So many of the last rows of `values` are sums over motif hits."""

    def in_tissue(self, tissue: int, exons: Indices) -> NDArray[np.float32]:
        found = np.empty((len(self.names), len(exons)), np.float32)
        weighted = self.values.take(exons, axis=1, out=found[: len(self.values)], mode="clip")
        weighted *= self.weights[:, tissue, None]
        found[len(self.values) :] = self.varying[:, tissue, exons]
        return found

    def named(self, tissue: int, names: Sequence[str]) -> dict[str, NDArray[np.float32]]:
        """Some rows of `in_tissue`, for all exons."""
        rows, shared = {name: row for row, name in enumerate(self.names)}, len(self.values)
        return {
            name: self.values[row] * self.weights[row, tissue]
            if (row := rows[name]) < shared
            else self.varying[row - shared, tissue]
            for name in names
        }


@dataclass(frozen=True)
class Study:
    tissues: Sequence[str]
    eil: NDArray[np.float64]
    """By tissue and exon; NaN where not measured."""
    loci: Indices
    folds: Indices
    is_cassette: NDArray[np.bool_]

    def labelled(self, tissue: int, low: float, high: float) -> tuple[Indices, NDArray[np.bool_]]:
        """The exons that are high or low in a tissue, and which of them are high."""
        eil = self.eil[tissue]
        exons = np.flatnonzero((eil < low) | (eil > high))
        return exons, eil[exons] > high


def shortfall(high: NDArray[np.bool_], folds: Indices, needed: int) -> str | None:
    """Why these labelled exons cannot be cross-validated, if they cannot."""
    for name, members in (("low", ~high), ("high", high)):
        if members.sum() < needed:
            return f"too few {name} exons: {members.sum()} of the {needed} needed"
        if members.sum() - np.bincount(folds[members]).max() < needed / 2:
            return f"too few genes: most {name} exons lie in one fold"
    return None
