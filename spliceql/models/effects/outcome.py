"""What the model says of a variant, and how that reads at a given inclusion level.

sql/macros/effects.sql holds the same formulas for views, and a test holds the two equal.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.models.odds import logit, sigmoid

Reals = NDArray[np.float64]

LOWEST, HIGHEST = 0.01, 0.99


def level_logit(level: Reals) -> Reals:
    logits: Reals = logit(np.clip(level, LOWEST, HIGHEST))
    return logits


def firmness(measured: Reals) -> Reals:
    """How firmly a well-included exon is included, around 0; a level under 0.7 counts as 0.7."""
    return 15 * (np.clip(measured, 0.7, HIGHEST) - 0.93)


@dataclass(frozen=True)
class Effects:
    """One value for each alternate allele. None of them depends on the tissue."""

    change: Reals
    """In the logit of inclusion, alternate minus reference."""
    level: Reals
    """The reference's inclusion, predicted from sequence."""
    risk: Reals
    """The log odds of disruption from sequence alone; -inf if nothing that is read changed."""
    risk_intercept: Reals
    risk_slope: Reals
    """With a measured level, those log odds are intercept + slope * firmness."""

    def starting_level(self, measured: Reals | None = None) -> Reals:
        """The measured level; where there is none, or it is NaN, the predicted one."""
        if measured is None:
            return self.level
        return np.where(np.isnan(measured), self.level, measured)

    def delta_psi(self, measured: Reals | None = None) -> Reals:
        level = np.clip(self.starting_level(measured), LOWEST, HIGHEST)
        growth = np.expm1(self.change)
        return level * (1 - level) * growth / (1 + level * growth)

    def p_disrupt(self, measured: Reals | None = None) -> Reals:
        if measured is None:
            return sigmoid(self.risk)
        given = self.risk_intercept + self.risk_slope * firmness(measured)
        return sigmoid(np.where(np.isnan(measured), self.risk, given))
