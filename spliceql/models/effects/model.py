"""Predicts the effects of alternate alleles."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from spliceql.bases import Indices
from spliceql.data import EFFECT_WEIGHTS
from spliceql.features.alleles import ACCEPTOR_LOST, DONOR_LOST, Alleles
from spliceql.models.effects.outcome import Effects, Reals, sigmoid
from spliceql.models.effects.risk import Risk, risk_inputs
from spliceql.models.effects.strength import Columns, Comparison, Strength, total

SITE_LOSS = -8.0
"""The change when an AG or GT is destroyed, and the bound on every other: 0.99 falls to 0.03."""
SITE_LOSS_RISK = np.log(4)
"""The least log odds of disruption then: MFASS saw it in four such variants of five."""


def is_site_lost(alternate: Alleles) -> Any:
    return alternate.flags & (ACCEPTOR_LOST | DONOR_LOST) > 0


@dataclass(frozen=True)
class EffectModel:
    strength: Strength
    risk: Risk
    sensitivity: Reals
    """Two strengths, and the log of the change in logit per unit of shift at each."""
    level: Reals
    """The logit of inclusion per unit of each part of strength, then the intercept."""

    @staticmethod
    @cache
    def load(path: Path = EFFECT_WEIGHTS) -> "EffectModel":
        with np.load(path) as saved:
            strength, risk = (
                {field.name: saved[field.name] for field in fields(kind)}
                for kind in (Strength, Risk)
            )
            return EffectModel(
                Strength(**strength), Risk(**risk), saved["sensitivity"], saved["level"]
            )

    def save(self, path: Path) -> None:
        arrays = vars(self.strength) | vars(self.risk)
        with path.open("wb") as file:
            np.savez(file, **arrays, sensitivity=self.sensitivity, level=self.level)

    def predict(self, reference: Alleles, alternate: Alleles, source: Indices) -> Effects:
        """The effect of each alternate allele i, against `reference[source[i]]`."""
        compared = self.strength.compare(reference, alternate, source)
        lost = is_site_lost(alternate)
        change = np.where(lost, SITE_LOSS, self.gain(compared) * compared.shift)
        risk, intercept, slope = self.risk.predict(risk_inputs(compared)).T
        is_inert = ~np.any(list(compared.shifts.values()), axis=0)
        risk[is_inert] = intercept[is_inert] = -np.inf
        risk[lost] = intercept[lost] = np.maximum(risk[lost], SITE_LOSS_RISK)
        slope[lost] = 0
        return Effects(change, self.predicted_level(compared.parts), risk, intercept, slope)

    def gain(self, compared: Comparison) -> Reals:
        """The change in logit per unit of shift. A strong exon has reserves, and so a low gain."""
        gain = np.exp(np.interp(compared.strength, *self.sensitivity))
        return gain / np.maximum(gain * abs(compared.shift / SITE_LOSS), 1)

    def predicted_level(self, parts: Columns) -> Reals:
        terms = (weight * part for weight, part in zip(self.level, parts.values(), strict=False))
        return sigmoid(total(terms) + self.level[-1])
