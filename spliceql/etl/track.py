"""Per-base values of a genome, kept only on the stretches that are needed."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import Indices, offsets_of, ranges

Values = NDArray[np.float32]


class Track:
    """`spans` are apart and in order within each contig. `values` holds theirs end to end."""

    def __init__(self, spans: pa.Table, values: Values) -> None:
        self.values = values
        self.chroms = pc.unique(spans["chrom"])
        self.starts, self.ends = (
            spans[name].to_numpy().astype(np.int64) for name in ("chrom_start", "chrom_end")
        )
        self.offsets = offsets_of(self.ends - self.starts)
        self._origins = self._origin(spans["chrom"])
        self._starts, self._ends = self._origins + self.starts, self._origins + self.ends

    @cached_property
    def rows(self) -> dict[str, slice]:
        """The spans of each contig."""
        first = np.searchsorted(self._origins, np.arange(len(self.chroms) + 1) << 32)
        return {name: slice(*first[i : i + 2]) for i, name in enumerate(self.chroms.to_pylist())}

    def fill(self, chrom: str, starts: Indices, ends: Indices, values: Values) -> None:
        """Give each interval's value to those of its bases that are kept."""
        origin = self._origins[self.rows[chrom].start]
        first, last = self._place(origin + starts), self._place(origin + ends)
        self.values[ranges(first, last - first)] = np.repeat(values, last - first)

    def windows(
        self, chroms: pa.Array, starts: Indices, ends: Indices, is_minus: NDArray[np.bool_]
    ) -> Values:
        """The values of windows end to end, in transcript order. Each lies within one span."""
        first, lengths = self._place(self._origin(chroms) + starts), ends - starts
        steps = np.repeat(np.where(is_minus, -1, 1), lengths)
        # A running sum of steps, with a jump at the head of each window.
        begins = np.where(is_minus, first + lengths - 1, first)[lengths > 0]
        finals = np.where(is_minus, first, first + lengths - 1)[lengths > 0]
        steps[offsets_of(lengths[lengths > 0])[:-1]] = begins - np.append(0, finals)[:-1]
        return np.asarray(self.values)[np.cumsum(steps, out=steps)]

    def extremes(self) -> tuple[Values, Values]:
        """The least and the greatest value of each span; NaN if it has none."""
        heads = self.offsets[:-1]
        return np.fmin.reduceat(self.values, heads), np.fmax.reduceat(self.values, heads)

    def _origin(self, chroms: pa.Array) -> Indices:
        """Contigs lie on one line, far apart, so that one search serves them all."""
        return np.asarray(pc.index_in(chroms, self.chroms), np.int64) << 32

    def _place(self, points: Indices) -> Indices:
        """The index of the first kept base at or after each point."""
        span = np.minimum(np.searchsorted(self._ends, points), len(self._ends) - 1)
        within = np.clip(points, self._starts[span], self._ends[span]) - self._starts[span]
        return self.offsets[span] + within


def run_means(values: Values, lengths: Indices) -> tuple[NDArray[np.float64], Indices]:
    """For runs laid end to end: the mean of each one's values (NaN if none), and their count."""
    has_value, heads = ~np.isnan(values), offsets_of(lengths)[:-1][lengths > 0]
    sums, counts = np.zeros(len(lengths)), np.zeros(len(lengths), np.int64)
    sums[lengths > 0] = np.add.reduceat(np.where(has_value, values, 0), heads, dtype=float)
    counts[lengths > 0] = np.add.reduceat(has_value, heads, dtype=np.int64)
    return sums / np.where(counts, counts, np.nan), counts
