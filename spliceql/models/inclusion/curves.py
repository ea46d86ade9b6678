"""An additive model: the log odds of high are a baseline plus one broken line per feature."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices, offsets_of

Reals = NDArray[np.float64]

CURVED = (0.005, 0.1, 0.5, 0.9, 0.995)
STRAIGHT = (0.0, 0.995)
"""The quantiles at which a line bends. Past its ends it is flat, so outliers do no harm."""


@dataclass(frozen=True)
class Ramps:
    """Recodes one feature as ramps from 0 to 1 between its knots, less their means in training."""

    knots: Reals
    means: Reals

    @classmethod
    def fit(cls, values: NDArray[np.float32], quantiles: tuple[float, ...]) -> Self:
        known = np.sort(values[np.isfinite(values)]).astype(np.float64)
        if len(known) == 0:
            return cls(np.zeros(1), np.zeros(0))
        knots = np.unique(known[(np.array(quantiles) * (len(known) - 1)).astype(np.int64)])
        if len(knots) == 1:
            knots = np.unique(known[[0, -1]])
        return cls(knots, cls(knots, np.zeros(len(knots) - 1))(known).mean(axis=-1))

    def __len__(self) -> int:
        return len(self.means)

    def __call__(self, values: NDArray[np.floating]) -> Reals:
        """A row per ramp. A missing value is 0: it moves nothing, and gives nothing away."""
        ramps = ((values - self.knots[:-1, None]) / np.diff(self.knots)[:, None]).clip(0, 1)
        ramps -= self.means[:, None]
        ramps[:, np.isnan(values)] = 0
        return ramps


@dataclass(frozen=True)
class Curves:
    ramps: list[Ramps]
    """Of each feature."""
    rises: Reals
    """By tissue and ramp: the log odds gained over it."""
    baselines: Reals
    """By tissue."""

    @cached_property
    def offsets(self) -> Indices:
        return offsets_of([len(ramps) for ramps in self.ramps])

    def rises_of(self, feature: int) -> Reals:
        return self.rises[:, self.offsets[feature] : self.offsets[feature + 1]]

    def used(self) -> list[int]:
        return [feature for feature in range(len(self.ramps)) if self.rises_of(feature).any()]

    def log_odds(self, feature: int, values: NDArray[np.floating]) -> Reals:
        """One feature's part by tissue and exon, from values by exon or by tissue and exon."""
        ramps, rises = self.ramps[feature], self.rises_of(feature)
        if values.ndim == 1:
            return rises @ ramps(values)
        return np.array([rise @ ramps(row) for rise, row in zip(rises, values, strict=True)])
