"""An exon's five regions laid end to end, in transcript order: the sequence behind its features.

The middle of a long intron is cut out. PAD bases lie beyond each end, so that a splice site's
window is whole however short its intron is.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import COMPLEMENT, Indices, Sequences, offsets_of, ranges
from spliceql.etl.genome import Genome
from spliceql.etl.track import Track, Values
from spliceql.features.alleles import EDITS_OVERLAP, Alleles, Edits, apply_edits
from spliceql.features.maxent import ACCEPTOR_EXON, ACCEPTOR_INTRON, DONOR_EXON, DONOR_INTRON

REGIONS = ("up_up", "up", "exon", "down", "down_down")
UP_UP, UP, EXON, DOWN, DOWN_DOWN = range(5)
PAD = ACCEPTOR_INTRON


@dataclass(frozen=True)
class Regions:
    """Where exons' regions lie: a row per exon, and in `starts` and `ends` a column per region."""

    chroms: pa.Array
    is_minus: NDArray[np.bool_]
    starts: Indices
    ends: Indices

    @classmethod
    def of(cls, rows: pa.Table) -> Self:
        """From rows of `regions`, exon by exon and in the order of region_number."""
        exons = rows.select(["chrom", "strand"]).take(np.arange(EXON, len(rows), len(REGIONS)))
        starts, ends = (
            np.asarray(rows[name], np.int64).reshape(-1, len(REGIONS))
            for name in ("chrom_start", "chrom_end")
        )
        is_minus = np.asarray(pc.equal(exons["strand"], "-"), bool)
        return cls(exons["chrom"].combine_chunks(), is_minus, starts, ends)

    @property
    def edges(self) -> Indices:
        """Six for each exon: where its regions start and end when they lie end to end."""
        return np.pad(np.cumsum(self.ends - self.starts, axis=1), ((0, 0), (1, 0)))

    def padded(self) -> tuple[Indices, Indices]:
        """The starts and ends with the outer two regions longer by PAD."""
        starts, ends = self.starts.copy(), self.ends.copy()
        exons, leftmost = np.arange(len(starts)), np.where(self.is_minus, DOWN_DOWN, UP_UP)
        starts[exons, leftmost] -= PAD
        ends[exons, DOWN_DOWN - leftmost] += PAD
        return starts, ends

    def values(self, track: Track) -> Values:
        """A track's values in the five regions of each exon, end to end and without the pads."""
        chroms, is_minus = self._each_region()
        return track.windows(chroms, self.starts.ravel(), self.ends.ravel(), is_minus)

    def lay_out(self, genome: Genome) -> "Layout":
        starts, ends = self.padded()
        chroms, is_minus = self._each_region()
        pieces = genome.windows(chroms, starts.ravel(), ends.ravel(), _strands(is_minus))
        sequences = Sequences(pieces.codes, pieces.offsets[:: len(REGIONS)].copy())
        edges = PAD + self.edges
        return Layout(Alleles(sequences, edges[:, EXON].copy(), edges[:, DOWN].copy()), edges)

    def site_windows(self, genome: Genome) -> tuple[Sequences, Sequences]:
        """The bases that MaxEnt scores at each exon's acceptor, and at its donor."""
        starts, ends, strands = self.starts[:, EXON], self.ends[:, EXON], _strands(self.is_minus)

        def around(cuts: Indices, before: int, after: int) -> Sequences:
            first = cuts - np.where(self.is_minus, after, before)
            return genome.windows(self.chroms, first, first + before + after, strands)

        return (
            around(np.where(self.is_minus, ends, starts), ACCEPTOR_INTRON, ACCEPTOR_EXON),
            around(np.where(self.is_minus, starts, ends), DONOR_EXON, DONOR_INTRON),
        )

    def localise(self, source: Indices, edits: Edits) -> Edits:
        """Edits of the genome as edits of the layouts. What lies outside them is left out."""
        exon = source[edits.allele]
        is_minus, (starts, ends) = self.is_minus[exon], (bounds[exon] for bounds in self.padded())
        first, last = edits.offset[:, None], (edits.offset + edits.ref_length)[:, None]
        before = np.where(is_minus[:, None], ends - last, first - starts)
        offset = np.clip(before, 0, ends - starts).sum(axis=1)
        ref_length = np.maximum(np.minimum(ends, last) - np.maximum(starts, first), 0).sum(axis=1)

        # New bases line up with the old from the left, and are kept if those are.
        lengths = edits.alt.lengths
        edit = np.repeat(np.arange(len(lengths)), lengths)
        place = ranges(np.zeros_like(lengths), lengths)
        place = np.where(is_minus[edit], lengths[edit] - 1 - place, place)
        at = first[edit] + np.minimum(place, edits.ref_length[edit] - 1)[:, None]
        kept = ((starts[edit] <= at) & (at < ends[edit])).any(axis=1)
        codes = edits.alt.codes[edits.alt.offsets[edit] + place]
        codes = np.where(is_minus[edit], COMPLEMENT[codes], codes)[kept]
        alt = Sequences(codes, offsets_of(np.bincount(edit[kept], minlength=len(lengths))))
        return Edits(edits.allele, offset, ref_length, alt)

    def _each_region(self) -> tuple[pa.Array, NDArray[np.bool_]]:
        exon = np.repeat(np.arange(len(self.starts)), len(REGIONS))
        return self.chroms.take(exon), self.is_minus[exon]


def without_site_windows(bounds: Indices) -> tuple[Indices, Indices]:
    """From six edges a row, each region's start and end less the windows of all four sites."""
    has_neighbour = np.diff(bounds)[:, [UP_UP, DOWN_DOWN]] > 0
    lowest = np.empty((len(bounds), len(REGIONS)), np.int64)
    highest = np.empty_like(lowest)
    lowest[:, :EXON] = bounds[:, [UP_UP]] + DONOR_INTRON * has_neighbour[:, :1]
    highest[:, :EXON] = bounds[:, [EXON]] - ACCEPTOR_INTRON
    lowest[:, EXON] = bounds[:, EXON] + ACCEPTOR_EXON
    highest[:, EXON] = bounds[:, DOWN] - DONOR_EXON
    lowest[:, DOWN:] = bounds[:, [DOWN]] + DONOR_INTRON
    highest[:, DOWN:] = bounds[:, [-1]] - ACCEPTOR_INTRON * has_neighbour[:, 1:]
    starts = np.clip(lowest, bounds[:, :-1], bounds[:, 1:])
    return starts, np.clip(highest, starts, bounds[:, 1:])


def _strands(is_minus: NDArray[np.bool_]) -> pa.Array:
    return pc.if_else(is_minus, "-", "+")


@dataclass(frozen=True)
class Layout:
    alleles: Alleles
    edges: Indices
    """Six for each allele, within its sequence: region r is edges[r] to edges[r + 1]."""
    weights: Values | None = None
    """One for each base of the sequences."""

    @property
    def lengths(self) -> Indices:
        return np.diff(self.edges, axis=1)

    @property
    def bounds(self) -> Indices:
        """The edges as indices into the codes."""
        return self.edges + self.alleles.sequences.offsets[:-1, None]

    def scanned(self) -> tuple[Indices, Indices]:
        """Each region's start and end in the codes, less every splice site's window."""
        return without_site_windows(self.bounds)

    def weighed(self, values: Values, exon_mean: float, intron_mean: float) -> Self:
        """With weights from `Regions.values`. A base with none takes its kind of region's mean."""
        runs = np.pad(self.lengths, ((0, 0), (1, 1)), constant_values=PAD).ravel()
        means = np.full((len(self.edges), len(REGIONS) + 2), intron_mean, np.float32)
        means[:, EXON + 1] = exon_mean
        in_region = np.tile([False, *[True] * len(REGIONS), False], len(self.edges))
        weights = np.full(runs.sum(), np.nan, np.float32)
        weights[np.repeat(in_region, runs)] = values
        np.copyto(weights, np.repeat(means.ravel(), runs), where=np.isnan(weights))
        return replace(self, weights=weights)

    def exon_weights(self) -> Values:
        """Ce: the mean weight of each exon's bases."""
        if self.weights is None:
            return np.ones(len(self.edges), np.float32)
        sums = np.add.reduceat(self.weights, self.bounds[:, EXON : DOWN + 1].ravel(), dtype=float)
        return (sums[::2] / self.lengths[:, EXON]).astype(np.float32)

    def edited(
        self, source: Indices, edits: Edits, is_minus: NDArray[np.bool_]
    ) -> tuple["Layout", NDArray[np.bool_]]:
        """The alternate alleles, and which of their regions may have other hits than before.

        A region keeps its reference bases as they move, and each base keeps its weight. Inserted
        bases take that of the base beside them.
        """
        alleles = apply_edits(self.alleles, source, edits)
        made = alleles.flags[edits.allele] & EDITS_OVERLAP == 0
        made &= edits.ref_length + edits.alt.lengths > 0
        allele, start = edits.allele[made], edits.offset[made]
        end, growth = start + edits.ref_length[made], (edits.alt.lengths - edits.ref_length)[made]
        lost, gained = np.maximum(-growth, 0), np.maximum(growth, 0)
        # The first base lost, or the one that is repeated. A VCF pads on the genome's left.
        at = np.maximum(np.where(is_minus[source[allele]], start, end - np.maximum(lost, 1)), 0)
        lengths = self.alleles.sequences.lengths[source]
        at = np.minimum(at, lengths[allele] - 1)

        old = self.edges[source]
        beyond = old[allele] - at[:, None]
        edges = old.copy()
        np.add.at(edges, allele, gained[:, None] * (beyond > 0) - np.clip(beyond, 0, lost[:, None]))
        edges[:, EXON], edges[:, DOWN] = alleles.exon_start, alleles.exon_end
        edges[:, :EXON] = np.minimum(edges[:, :EXON], edges[:, [EXON]])
        edges[:, DOWN:] = np.maximum(edges[:, DOWN:], edges[:, [DOWN]])

        weights = None
        if self.weights is not None:
            copies, at = np.ones(lengths.sum(), np.int64), at + offsets_of(lengths)[allele]
            np.add.at(copies, at, gained)
            np.subtract.at(copies, ranges(at, lost), 1)
            bases = ranges(self.alleles.sequences.offsets[source], lengths)
            weights = np.repeat(self.weights[bases], copies)
        alternate = Layout(alleles, edges, weights)

        changed = np.subtract(*alternate.scanned()) != np.subtract(*self.scanned())[source]
        touched = (start[:, None] <= old[allele, 1:]) & (end[:, None] >= old[allele, :-1])
        np.logical_or.at(changed, allele, touched)
        return alternate, changed
