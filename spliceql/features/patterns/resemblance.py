"""Which factors' known motifs a pattern looks like."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import N
from spliceql.features.patterns.classes import BASES_OF

_LEAST_BITS = 7.0  # a little under four exact bases
_LEAST_SHARE = 0.75
_MISFIT = 0.05  # the chance that a motif's site has another base than it names
_MOST_FACTORS = 5


class KnownMotifs:
    def __init__(self, motifs: Iterable[tuple[str, str]]) -> None:
        """From (factor, IUPAC word) pairs."""
        pairs = sorted(set(motifs))
        self.factors = [factor for factor, _ in pairs]
        shares = np.full((len(pairs), max((len(word) for _, word in pairs), default=1), N), 1 / N)
        for row, (_, word) in zip(shares, pairs, strict=True):
            for column, letter in zip(row, word, strict=False):
                column *= _MISFIT
                column[BASES_OF[letter]] += (1 - _MISFIT) / len(BASES_OF[letter])
        self.shares = np.ascontiguousarray(shares.T)
        self.own_bits = _own_bits(shares)

    def like(self, logo: NDArray[np.float64]) -> list[str]:
        """Factors, nearest first, whose motif holds most of this logo or lies mostly in it.

        An ungapped alignment scores log2 of how much likelier than by chance the two agree.
        """
        agreement = np.log2(N * np.einsum("ib,bjm->ijm", logo, self.shares))
        width = self.shares.shape[1]
        by_shift = np.zeros((len(logo) + width - 1, len(self.factors)))
        for shift, row in enumerate(agreement[::-1]):
            by_shift[shift : shift + width] += row
        bits = by_shift.max(0)
        needed = _LEAST_SHARE * np.minimum(self.own_bits, _own_bits(logo))
        alike = np.flatnonzero(bits >= np.maximum(needed, _LEAST_BITS))
        alike = alike[np.lexsort((self.own_bits[alike].round(6), -bits[alike].round(6)))]
        return list(dict.fromkeys(self.factors[i] for i in alike))[:_MOST_FACTORS]


def _own_bits(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The score of an alignment with itself."""
    return np.log2(N * (shares**2).sum(-1)).sum(-1)
