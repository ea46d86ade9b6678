"""The words that the effect model reads in and around an exon, and the weight of each place.

Every allele gives the same number of words, each an index into one table. Weights fade smoothly
with distance from the splice sites, so an indel hardly changes what the words beyond it add up to.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import Codes, Indices, N, offsets_of
from spliceql.features.alleles import Alleles
from spliceql.features.maxent import Reals
from spliceql.jit import kernel

Words = NDArray[np.uint16]

REACH = 100
"""The intron bases that are read on each side."""
ACCEPTOR, DONOR = 0, 1
LONGEST = 6
_CHUNK = 256
"""Alleles whose words fit in the processor's cache."""


def fade(places: int, scale: float) -> Reals:
    """An exponential decay, brought down to 0 over the last third."""
    distance = np.arange(places)
    return np.exp(-distance / scale) * np.minimum(1, 3 * (1 - distance / places))


@dataclass(frozen=True)
class Window:
    """Words that start `first`, `first + step`, ... bases after a splice site."""

    site: int
    first: int
    step: int
    weights: Reals
    length: int = LONGEST
    is_exonic: bool = False
    """Whether a word must lie wholly in the exon."""
    is_positional: bool = False
    """Whether each place has a table of its own."""

    @property
    def size(self) -> int:
        return 4**self.length * (len(self.weights) if self.is_positional else 1)


EXON_WEIGHTS = fade(210, 80)
BRANCH_BASE = 4
"""Where the branch A lies in its word."""
# Human branch points lie 18 to 44 bases from the exon, most of them near 25 (Mercer 2015).
_BRANCH_WEIGHTS = np.interp(
    np.arange(15, 56), [14, 17, 20, 24, 28, 34, 42, 56], [0, 0.15, 0.7, 1, 0.9, 0.45, 0.12, 0]
)
WINDOWS = {
    "exon_head": Window(ACCEPTOR, 0, 1, EXON_WEIGHTS, is_exonic=True),
    "exon_tail": Window(DONOR, -6, -1, EXON_WEIGHTS, is_exonic=True),
    "exon_first": Window(ACCEPTOR, 0, 1, fade(24, 10), 3, is_exonic=True),
    "exon_last": Window(DONOR, -3, -1, fade(24, 10), 3, is_exonic=True),
    "up": Window(ACCEPTOR, -26, -1, fade(REACH - 25, 40) * np.minimum(1, np.arange(1, 76) / 12)),
    "tract": Window(ACCEPTOR, -9, -1, np.interp(np.arange(30), [12, 30], [1, 0])),
    "down": Window(DONOR, 5, 1, fade(REACH - 10, 35)),
    "acceptor_bases": Window(ACCEPTOR, -30, 1, np.ones(34), 2, is_positional=True),
    "donor_bases": Window(DONOR, -5, 1, np.ones(14), 2, is_positional=True),
    "branch_odds": Window(ACCEPTOR, -15 - BRANCH_BASE, -1, _BRANCH_WEIGHTS),
}


def _slices(sizes: list[int]) -> dict[str, slice]:
    edges = offsets_of(sizes).tolist()
    return {name: slice(edges[i], edges[i + 1]) for i, name in enumerate(WINDOWS)}


ENTRIES = _slices([window.size for window in WINDOWS.values()])
"""Each window's part of the table."""
PLACES = _slices([len(window.weights) for window in WINDOWS.values()])
"""Each window's columns of `read_words`."""
MISSING = sum(window.size for window in WINDOWS.values())
"""The table's last entry: it stands for a word with N, or one that the allele is too short for."""
WEIGHTS = np.concatenate([window.weights for window in WINDOWS.values()])

_EDGES = offsets_of([len(window.weights) for window in WINDOWS.values()])
_LAYOUT = np.array([
    [w.site, w.first, w.step, w.length, w.is_exonic, w.is_positional, ENTRIES[name].start]
    for name, w in WINDOWS.items()
])  # fmt: skip


def read_words(alleles: Alleles, rows: slice = slice(None)) -> Words:
    """A row of table entries for each allele; column i has the weight WEIGHTS[i]."""
    offsets = alleles.sequences.offsets
    begins, ends = offsets[:-1][rows], offsets[1:][rows]
    words = np.empty((len(begins), len(WEIGHTS)), np.uint16)
    ahead = np.empty((ends - begins).max(initial=0), np.int32)
    sites = alleles.exon_start[rows], alleles.exon_end[rows]
    _read(alleles.sequences.codes, begins, ends, *sites, _LAYOUT, _EDGES, ahead, words)
    return words


def sum_words(alleles: Alleles, tables: Reals) -> Reals:
    """Weighted sums by table, window and allele. `tables` is a pair, side by side."""
    sums = np.empty((len(alleles), len(WINDOWS), 2))
    for first in range(0, len(alleles), _CHUNK):
        rows = slice(first, first + _CHUNK)
        _sum(read_words(alleles, rows), WEIGHTS, _EDGES, tables, sums[rows])
    return np.ascontiguousarray(sums.T)


@kernel
def _read(
    codes: Codes,
    begins: Indices,
    ends: Indices,
    exon_start: Indices,
    exon_end: Indices,
    layout: Indices,
    edges: Indices,
    ahead: NDArray[np.int32],
    words: Words,
) -> None:
    """ahead[i] holds the six bases from i and, above them, how many come before an N."""
    for row in range(len(begins)):
        bases, start, end = codes[begins[row] : ends[row]], exon_start[row], exon_end[row]
        low, high = max(start - REACH, 0), min(end + REACH, len(bases))
        word, clean = np.int64(0), 0
        for at in range(high - 1, low - 1, -1):
            code = np.int64(bases[np.uint64(at)])
            clean = 0 if code == N else min(clean + 1, LONGEST)
            word = word >> 2 | (code & 3) << 2 * LONGEST - 2
            ahead[np.uint64(at)] = clean << 2 * LONGEST | word
        for w in range(len(layout)):
            at, step, length = (
                (end if layout[w, 0] else start) + layout[w, 1],
                layout[w, 2],
                layout[w, 3],
            )
            first, last = (start, end - length) if layout[w, 4] else (low, high - length)
            entry, stride = layout[w, 6], layout[w, 5] << 2 * length
            found = words[row, edges[w] : edges[w + 1]]
            for place in range(len(found)):
                packed = ahead[np.uint64(at)] if first <= at <= last else 0
                word = (packed & 4**LONGEST - 1) >> 2 * (LONGEST - length)
                found[place] = entry + word if packed >> 2 * LONGEST >= length else MISSING
                at, entry = at + step, entry + stride


@kernel
def _sum(words: Words, weights: Reals, edges: Indices, tables: Reals, sums: Reals) -> None:
    for row in range(len(words)):
        for w in range(len(edges) - 1):
            found, weight = words[row, edges[w] : edges[w + 1]], weights[edges[w] : edges[w + 1]]
            one = two = 0.0
            for place in range(len(found)):
                one += weight[place] * tables[found[place], 0]
                two += weight[place] * tables[found[place], 1]
            sums[row, w, 0], sums[row, w, 1] = one, two
