"""Predicts the effects of alternate alleles."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from spliceql.bases import Indices
from spliceql.features import maxent
from spliceql.features.alleles import ACCEPTOR_LOST, DONOR_LOST, Alleles
from spliceql.models.effects.outcome import Effects, Reals, sigmoid

WEIGHTS = Path(__file__).parents[2] / "data" / "effects.npz"
REACH = 100
SITE_LOSS = -8.0


@dataclass(frozen=True)
class EffectModel:
    words: Reals
    gains: Reals
    risk: Reals

    @staticmethod
    @cache
    def load() -> "EffectModel":
        with np.load(WEIGHTS) as weights:
            return EffectModel(**weights)

    def parts(self, alleles: Alleles) -> Reals:
        sequences, starts = alleles.sequences, alleles.sequences.offsets[:-1]
        codes = np.append(sequences.codes & 3, np.zeros(6, np.uint8)).astype(np.int32)
        words = sum(codes[i : len(codes) - 5 + i] << 10 - 2 * i for i in range(6))
        sums = np.append(0, np.cumsum(self.words[words]))
        first = starts + alleles.exon_start
        return np.column_stack([
            np.nan_to_num(maxent.acceptor_scores(sequences, alleles.exon_start), nan=8),
            np.nan_to_num(maxent.donor_scores(sequences, alleles.exon_end), nan=8),
            sums[np.maximum(first, starts + alleles.exon_end - 5)] - sums[first],
        ])  # fmt: skip

    def predict(self, reference: Alleles, alternate: Alleles, source: Indices) -> Effects:
        """The effect of each alternate allele i, against `reference[source[i]]`."""
        before = self.parts(reference)[source]
        change = np.clip((self.parts(alternate) - before) @ self.gains, -12, 12)
        change[alternate.flags & (ACCEPTOR_LOST | DONOR_LOST) > 0] = SITE_LOSS
        strength = before @ self.gains
        bias, by_change, by_strength, shift, slope = self.risk
        risk = bias + by_change * change + by_strength * strength
        return Effects(change, sigmoid(strength / 4), risk, risk + shift, np.full(len(risk), slope))
