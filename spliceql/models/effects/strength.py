"""An exon's strength: a sum of named parts, so that every change can be explained."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.features.alleles import ACCEPTOR_LOST, DONOR_LOST, Alleles
from spliceql.features.exon_context import hairpins, rival_odds, site_bits
from spliceql.features.exon_words import WINDOWS, sum_words
from spliceql.models.effects.outcome import Reals

Columns = dict[str, Reals]

EXON_WORDS = ("exon_head", "exon_tail", "exon_first", "exon_last")
PARTS = {
    "acceptor": ("acceptor_bits", "acceptor_deficit", "acceptor_bases", "tract"),
    "branch_point": ("branch",),
    "up_words": ("up",),
    "exon_words": EXON_WORDS,
    "down_words": ("down",),
    "donor": ("donor_bits", "donor_deficit", "donor_bases"),
    "hairpins": ("hairpins",),
    "length": ("shortness",),
}
"""The columns of a reading that each part adds up. Those of MEASURES have a coefficient."""
NEAR_PARTS = tuple(part for part in PARTS if part not in ("up_words", "down_words"))
"""These describe a reference, so that short flanks give nearly the same answer as long ones."""
MEASURES = (
    "acceptor_bits", "acceptor_deficit", "donor_bits", "donor_deficit", "branch", "hairpins",
    "shortness",
)  # fmt: skip
RIVALS = ("rival_acceptor_up", "rival_acceptor_exon", "rival_donor_down", "rival_donor_exon")
SITES = ("acceptor", "donor")
WEAK_SITE = 6
"""Bits. Under this a site's score has a slope of its own."""


def softplus(x: Reals) -> Reals:
    return np.logaddexp(0, x)


def total(columns: Iterable[Reals]) -> Reals:
    return np.add.reduce(list(columns))


def take(columns: Columns, rows: Indices) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def is_site_lost(alleles: Alleles) -> NDArray[np.bool_]:
    return alleles.flags & (ACCEPTOR_LOST | DONOR_LOST) > 0


def context(alleles: Alleles) -> Columns:
    """The columns of a reading that need no fitted table."""
    lengths = (alleles.exon_end - alleles.exon_start).astype(float)
    found = dict(zip(RIVALS, rival_odds(alleles), strict=True))
    for site, bits in zip(SITES, site_bits(alleles), strict=True):
        found |= {f"{site}_bits": bits, f"{site}_deficit": softplus(WEAK_SITE - bits)}
    shortness = softplus((45 - lengths) / 14)
    found |= {"hairpins": hairpins(alleles), "bases": lengths, "shortness": shortness}
    return found | {"site_lost": is_site_lost(alleles).astype(float)}


def branch_score(odds: Reals, typical: float) -> Reals:
    """Any of the places can serve, so their odds add up. The table holds them less their mean."""
    return np.log1p(odds + typical)


def competition(before: Columns, after: Columns) -> Columns:
    """For each site, how far the log of its share falls because other sites near it are stronger.

    A rival that goes earns nothing: in the assays, variants that remove one raise no inclusion.
    """
    found = {}
    for site, (one, other) in zip(SITES, (RIVALS[:2], RIVALS[2:]), strict=True):
        own = 2 ** before[f"{site}_bits"]
        ratio = (own + after[one] + after[other]) / (own + before[one] + before[other])
        found[f"{site}_rivals"] = np.maximum(np.log(ratio), 0)
    return found


@dataclass(frozen=True)
class Strength:
    words: Reals
    """Two tables side by side: as fitted to the assays, and as fitted to the genome alone."""
    typical_branch: float
    coefficients: Reals
    """One for each of MEASURES, then that of competition."""

    def read(self, alleles: Alleles) -> Columns:
        fitted, genomic = sum_words(alleles, self.words)
        found = context(alleles) | dict(zip(WINDOWS, fitted, strict=True))
        found |= {f"genomic_{name}": sums for name, sums in zip(WINDOWS, genomic, strict=True)}
        return found | {"branch": branch_score(found["branch_odds"], self.typical_branch)}

    def parts(self, reading: Columns) -> Columns:
        scale = dict(zip(MEASURES, self.coefficients, strict=False))
        return {
            part: total(scale.get(name, 1) * reading[name] for name in names)
            for part, names in PARTS.items()
        }

    def compare(self, reference: Alleles, alternate: Alleles, source: Indices) -> "Comparison":
        before, after = take(self.read(reference), source), self.read(alternate)
        parts = self.parts(before)
        shifts = {name: values - parts[name] for name, values in self.parts(after).items()}
        for name, fall in competition(before, after).items():
            shifts[name] = self.coefficients[-1] * fall
        return Comparison(before, after, parts, shifts)


@dataclass(frozen=True)
class Comparison:
    """Alternate alleles beside their references."""

    before: Columns
    after: Columns
    parts: Columns
    """Of the reference's strength."""
    shifts: Columns
    """What the edits add to each part, and take away by competition."""

    @property
    def strength(self) -> Reals:
        return total(self.parts[name] for name in NEAR_PARTS)

    @property
    def shift(self) -> Reals:
        return total(self.shifts.values())
