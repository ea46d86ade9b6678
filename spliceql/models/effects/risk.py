"""The risk of disruption: a linear model, and boosted trees that correct it."""

from dataclasses import dataclass

import numpy as np

from spliceql.bases import Indices
from spliceql.models.effects.outcome import Reals
from spliceql.models.effects.strength import (
    EXON_WORDS,
    NEAR_PARTS,
    RIVALS,
    SITES,
    Comparison,
    total,
)

_GENOMIC = (EXON_WORDS, ("acceptor_bases",), ("tract",), ("donor_bases",))
_OWN_SITE = {name: f"{SITES[i // 2]}_bits" for i, name in enumerate(RIVALS)}
_FAINT_RIVAL = 20


def risk_inputs(compared: Comparison) -> Reals:
    """One row per input and one column per allele. The first row is the shift in strength."""
    before, after = (
        np.array([
            *(reading[f"{site}_bits"] for site in SITES),
            *(np.log1p(reading[name] / _FAINT_RIVAL) for name in RIVALS),
            *(np.log1p(reading[name] / 2 ** reading[bits]) for name, bits in _OWN_SITE.items()),
            *(total(reading[f"genomic_{name}"] for name in names) for names in _GENOMIC),
        ])
        for reading in (compared.before, compared.after)
    )  # fmt: skip
    return np.array([
        compared.shift, *compared.shifts.values(), *(after - before), compared.after["site_lost"],
        compared.strength, *(compared.parts[name] for name in NEAR_PARTS),
        *before, np.log1p(compared.before["bases"]),
    ])  # fmt: skip


@dataclass(frozen=True)
class Risk:
    """Its three outputs are `Effects.risk`, `risk_intercept` and `risk_slope`."""

    bounds: Reals
    """The least and greatest of each input in training: nothing is extrapolated."""
    linear: Reals
    """By input and output; the last row is the intercept."""
    asked: Indices
    thresholds: Reals
    """By tree and depth: all nodes of one depth ask whether one input exceeds one threshold."""
    leaves: Reals
    """By tree, leaf and output. The answers spell the leaf's number in binary."""

    def predict(self, inputs: Reals) -> Reals:
        """By allele and output."""
        inputs = np.clip(inputs, *self.bounds[:, :, None])
        # einsum, unlike BLAS, gives an allele the same last digits in any batch.
        outputs = np.einsum("in,io->on", inputs, self.linear[:-1]).T + self.linear[-1]
        outputs = np.ascontiguousarray(outputs)
        for asked, thresholds, leaves in zip(self.asked, self.thresholds, self.leaves, strict=True):
            leaf = np.zeros(len(outputs), np.uint8)
            for number, threshold in zip(asked, thresholds, strict=True):
                leaf += leaf + (inputs[number] > threshold)
            outputs += leaves.take(leaf, axis=0)
        return outputs
