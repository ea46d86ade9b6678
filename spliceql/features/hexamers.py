"""Hexamer effects and coding potential, learned from the annotation's internal exons.

Each locus is scored by tables that leave its own counts out. An exon therefore gains nothing from
being annotated, and no inclusion level is read.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spliceql.bases import A, G, Indices, N, Sequences, T, ranges
from spliceql.features.alleles import Alleles
from spliceql.features.patterns.words import LETTERS, word_numbers
from spliceql.features.signals import Columns, exons_of, window

FLANK = 250
NEIGHBOUR = 150
"""The bases of each neighbouring exon that set the reading frame."""
PSEUDOCOUNT = 3
STOP_PENALTY = 8.0
"""In nats, against the frame that holds the stop codon."""
# The kinds of count. CODING and the two after it are for hexamers at each position of a codon.
BACKGROUND, EXON, UP, DOWN, CODING, KINDS = 0, 1, 2, 3, 4, 7
WORDS = 4**6
"""Also the number of a word with an N, which counts for nothing."""

_STOPS = np.zeros(LETTERS**3 + 1)
_STOPS[np.ravel_multi_index(([T, T, T], [A, A, G], [A, G, A]), [LETTERS] * 3)] = 1
_NUMBERS = np.full(LETTERS**6 + 1, WORDS, np.int32)
_NUMBERS[:-1].reshape([LETTERS] * 6)[(slice(N),) * 6] = np.arange(WORDS).reshape([4] * 6)


@dataclass(frozen=True)
class Words:
    """The hexamer that starts at each base of one stretch per exon."""

    sequences: Sequences

    @cached_property
    def numbers(self) -> NDArray[np.int32]:
        return _NUMBERS[word_numbers(self.sequences, 6)]

    @cached_property
    def owners(self) -> Indices:
        return np.repeat(np.arange(len(self.sequences)), self.sequences.lengths)

    @cached_property
    def positions(self) -> Indices:
        return ranges(np.zeros(len(self.sequences), np.int64), self.sequences.lengths)

    @cached_property
    def stops(self) -> NDArray[np.float64]:
        return self.by_frame(_STOPS[word_numbers(self.sequences, 3)])

    def by_frame(self, values: NDArray[np.floating]) -> NDArray[Any]:
        """Sums by exon and by position modulo 3. In frame f, codons start at f, f + 3 and so on."""
        return np.bincount(self._cells, values, 3 * len(self.sequences)).reshape(-1, 3)

    @cached_property
    def _cells(self) -> Indices:
        return self.owners * 3 + self.positions % 3


@dataclass(frozen=True)
class Loci:
    """A batch of exons in their flanks, which holds every exon of each of its loci."""

    alleles: Alleles
    before: Sequences
    after: Sequences
    """The nearest bases of the neighbouring exons; none where there is no neighbour."""
    numbers: Indices
    """Of each exon's locus, from 0."""
    teaches: NDArray[np.bool_]
    """Which exons are internal exons of the annotation."""


@dataclass(frozen=True)
class Hexamers:
    """A batch's words, which take far more memory than its bases."""

    loci: Loci

    @cached_property
    def stretches(self) -> list[tuple[int, Words]]:
        """The exon comes first. Flanks keep clear of the sites, and the background far off."""
        start, end = self.loci.alleles.exon_start, self.loci.alleles.exon_end
        flanks = [
            (UP, start - 80, 60),
            (DOWN, end + 10, 70),
            (BACKGROUND, start - FLANK, 100),
            (BACKGROUND, end + FLANK - 100, 100),
        ]
        return [(EXON, Words(exons_of(self.loci.alleles)))] + [
            (
                kind,
                Words(
                    Sequences(window(self.loci.alleles, at, n).ravel(), n * np.arange(len(at) + 1))
                ),
            )
            for kind, at, n in flanks
        ]

    def counts(self, by_locus: bool = False) -> NDArray[np.int64]:
        """Hexamers by locus (or all as one), kind and word."""
        loci = self.loci.numbers * by_locus
        cells = [
            ((loci[words.owners] * KINDS + kind) * (WORDS + 1) + words.numbers)[
                self.loci.teaches[words.owners]
            ]
            for kind, words in self.stretches
        ]
        # No CDS is needed: an exon with just one frame free of stops is taken to be read in it.
        exons = self.stretches[0][1]
        coding = self.loci.teaches & ((exons.stops == 0).sum(axis=1) == 1)
        kinds = CODING + (exons.positions - exons.stops.argmin(axis=1)[exons.owners]) % 3
        in_frame = (loci[exons.owners] * KINDS + kinds) * (WORDS + 1) + exons.numbers
        cells.append(in_frame[coding[exons.owners]])
        size = (loci.max() + 1) * KINDS * (WORDS + 1)
        counts = np.bincount(np.concatenate(cells), minlength=size).reshape(-1, KINDS, WORDS + 1)
        counts[..., WORDS] = 0
        return counts

    def scores(self, totals: NDArray[np.int64]) -> Columns:
        """From the summed `counts` of all batches."""
        before, after = self.loci.before, self.loci.after
        effects = log_ratios(totals - self.counts(by_locus=True))
        exons = self.stretches[0][1]
        lengths = exons.sequences.lengths
        exon, up, down = (self._sums(effects, *pair).sum(axis=1) for pair in self.stretches[:3])
        own, first, last = (self._coding(effects, w) for w in (exons, Words(before), Words(after)))
        # Frame f of the exon before goes on as frame f - its length in whatever is joined to it.
        rows, next_frame = np.arange(len(lengths))[:, None], np.arange(3) - before.lengths[:, None]
        included = (
            first + own[rows, next_frame % 3] + last[rows, (next_frame - lengths[:, None]) % 3]
        )
        skipped = first + last[rows, next_frame % 3]
        apart = first.max(axis=1) + last.max(axis=1)
        stop_blind = own + STOP_PENALTY * exons.stops
        sizes = np.maximum(lengths, 1)
        return {
            "exon_hexamers": exon,
            "exon_hexamer_mean": exon / sizes,
            "up_hexamers": up,
            "down_hexamers": down,
            "keeps_frame": lengths % 3 == 0,
            "open_frames": (exons.stops == 0).sum(axis=1),
            "fewest_stops": exons.stops.min(axis=1),
            "coding_score": own.max(axis=1),
            "coding_mean": stop_blind.max(axis=1) / sizes,
            "coding_periodicity": (stop_blind.max(axis=1) - stop_blind.mean(axis=1)) / sizes,
            "coding_gain": included.max(axis=1) - skipped.max(axis=1),
            "frame_cost_included": apart + own.max(axis=1) - included.max(axis=1),
            "frame_cost_skipped": apart - skipped.max(axis=1),
        }

    def _sums(self, effects: NDArray[np.float32], kind: int, words: Words) -> NDArray[np.float64]:
        cells = (self.loci.numbers * KINDS + kind)[words.owners] * (WORDS + 1) + words.numbers
        return words.by_frame(effects.take(cells))

    def _coding(self, effects: NDArray[np.float32], words: Words) -> NDArray[np.float64]:
        """Log odds that each frame is read. The three codon positions each cover it once."""
        sums = [np.roll(self._sums(effects, CODING + k, words), -k, axis=1) for k in range(3)]
        return np.mean(sums, axis=0) - STOP_PENALTY * words.stops


def log_ratios(counts: NDArray[np.int64]) -> NDArray[np.float32]:
    """Each word's log frequency in each kind over that in the background."""
    totals = counts.sum(axis=-1, keepdims=True) + PSEUDOCOUNT * WORDS
    shares = counts.astype(np.float32) + PSEUDOCOUNT
    shares /= totals.astype(np.float32)
    ratios = np.log(shares / shares[:, [BACKGROUND]])
    ratios[..., WORDS] = 0
    return ratios
