"""Predicts the effects of alternate alleles."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from spliceql.bases import Indices
from spliceql.data import EFFECT_WEIGHTS
from spliceql.features.alleles import Alleles
from spliceql.models.effects.outcome import HIGHEST, Effects, Reals, firmness
from spliceql.models.effects.risk import Risk, risk_inputs
from spliceql.models.effects.strength import (
    NEAR_PARTS,
    SITES,
    Columns,
    Comparison,
    Strength,
    is_site_lost,
    total,
)
from spliceql.models.odds import sigmoid

SITE_LOSS = -8.0
"""The change when an AG or GT is destroyed, and the bound on every other: 0.99 falls to 0.03."""
SITE_LOSS_RISK = np.log(4)
"""The least log odds of disruption then: MFASS saw it in four such variants of five."""
COLLAPSE = 1.5
"""What certain disruption adds to the gain, as a multiple of it."""
FAINT_RIVALRY = 0.5
"""A rival that takes less than this off the strength, a third of the transcripts, is no threat."""
NOISE = 1.5
"""Taken off the log odds of disruption for a variant that does not weaken its exon."""


def takeover(compared: Comparison) -> Columns:
    """The further loss to a new site that can really compete. No reserve of strength stops it."""
    names = (f"{site}_rivals" for site in SITES)
    return {name: np.minimum(compared.shifts[name] + FAINT_RIVALRY, 0) for name in names}


def contributions(compared: Comparison, sensitivity: Reals, collapse: Reals) -> Columns:
    """Each shift in strength as a change in logit.

    The gain is low for a strong exon, which has reserves. But inclusion collapses once they are
    spent, so it rises with `collapse`, the chance that even a fully included exon is disrupted.
    """
    gain = np.exp(np.interp(compared.strength, *sensitivity)) * (1 + COLLAPSE * collapse)
    further = takeover(compared)
    found = {name: gain * shift + further.get(name, 0) for name, shift in compared.shifts.items()}
    excess = np.maximum(abs(total(found.values()) / SITE_LOSS), 1)
    return {name: values / excess for name, values in found.items()}


def change(compared: Comparison, sensitivity: Reals, collapse: Reals) -> Reals:
    graded = total(contributions(compared, sensitivity, collapse).values())
    return np.where(compared.after["site_lost"], SITE_LOSS, graded)


def level_inputs(parts: Columns) -> Reals:
    """By input and allele."""
    return np.array([*(parts[name] for name in NEAR_PARTS), np.ones(len(parts["length"]))])


@dataclass(frozen=True)
class EffectModel:
    strength: Strength
    risk: Risk
    sensitivity: Reals
    """Two strengths, and the log of the change in logit per unit of shift at each."""
    level: Reals
    """The logit of inclusion per unit of each of `level_inputs`."""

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
        risk, intercept, slope = self.risk.predict(risk_inputs(compared)).T
        # Unlike other assays, MFASS shows some disruption in weak exons whatever the variant.
        noise = NOISE * sigmoid(4 * compared.shift + 1.2)
        risk, intercept, lost = risk - noise, intercept - noise, is_site_lost(alternate)
        is_inert = ~np.any(list(compared.shifts.values()), axis=0)
        risk[is_inert] = intercept[is_inert] = -np.inf
        risk[lost] = intercept[lost] = np.maximum(risk[lost], SITE_LOSS_RISK)
        slope[lost] = 0
        collapse = sigmoid(intercept + slope * firmness(np.array(HIGHEST)))
        level = sigmoid(np.einsum("i,in->n", self.level, level_inputs(compared.parts)))
        return Effects(change(compared, self.sensitivity, collapse), level, risk, intercept, slope)
