"""Mismatch rate by position in the read, from reads spread evenly through a file."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from spliceql.bases import A, C, Codes, G, N, T, ranges
from spliceql.etl.contigs import Contigs
from spliceql.etl.genome import Genome
from spliceql.etl.records import Rows, spell

MOST_BYTES = 1 << 24
"""Of records kept, which only long reads reach."""
LAST_POSITION = 1000
_CODE_OF_NIBBLE = np.array([N, A, C, N, G, N, N, N, T, N, N, N, N, N, N, N], np.uint8)


class ReadSample:
    """Every n-th read. Whenever there are too many, n doubles, so the file's size is not needed."""

    def __init__(self, most: int) -> None:
        self._most, self._stride, self._seen, self._bytes = most, 1, 0, 0
        self._records: list[bytes] = []

    def add(self, data: Codes, offsets: Rows) -> None:
        """Offer the records that start at these offsets."""
        starts = offsets[-self._seen % self._stride :: self._stride] if self._most else offsets[:0]
        sizes = 4 + data[starts[:, None] + np.arange(4)].view("<i4")[:, 0]
        view, ends = data.data, (starts + sizes).tolist()
        self._records += [view[a:b].tobytes() for a, b in zip(starts.tolist(), ends, strict=True)]
        self._bytes += int(sizes.sum())
        self._seen += len(offsets)
        while len(self._records) > (self._most if self._bytes <= MOST_BYTES else 1):
            self._records, self._stride = self._records[::2], 2 * self._stride
            self._bytes = sum(map(len, self._records))

    def mismatch_rates(self, contigs: Sequence[str], genome: Genome | None) -> pa.Table:
        """By the MD tag, else against the genome. A base that is N on either side is left out."""
        data = np.frombuffer(bytearray().join(self._records), np.uint8)
        blocks, bases = (np.empty((len(data) // size, 3), np.int32) for size in (4, 1))
        block_count, base_count = spell(data, blocks, bases)
        cycles, letters, wrong = bases[:base_count].T
        codes = _CODE_OF_NIBBLE[letters]
        if genome and (wrong < 0).any():
            contig, starts, ends = blocks[:block_count].T
            names = Contigs(genome.lengths)
            chroms = [names.resolve(name) or "" for name in contigs]
            lengths = ends - starts
            reference = genome.bases_across(chroms, contig.repeat(lengths), ranges(starts, lengths))
            wrong = np.where((wrong < 0) & (reference != N), codes != reference, wrong)
        known = (wrong >= 0) & (codes != N) & (cycles < 2 * LAST_POSITION)
        compared = np.bincount(cycles[known])
        mismatches = np.bincount(cycles[known & (wrong == 1)], minlength=len(compared))
        seen = np.flatnonzero(compared)
        return pa.table(
            {
                "mate": seen % 2 + 1,
                "position": seen // 2 + 1,
                "bases": compared[seen],
                "mismatches": mismatches[seen],
                "rate": mismatches[seen] / compared[seen],
            }
        )
