"""Reads an alignment file once, with no annotation, into distinct shapes and intron chains."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from spliceql.bases import offsets_of
from spliceql.errors import SpliceqlError
from spliceql.etl import records
from spliceql.etl.bam import Bam
from spliceql.etl.mismatches import ReadSample
from spliceql.etl.records import CHAIN, CONTIG, COPIES, REVERSE, SPAN, START, Rows
from spliceql.etl.text import damaged

ROWS_AT_ONCE = 1 << 17
LARGEST_RECORD = 1 << 26
LONGEST_READ = 1 << 14
"""In the histogram of lengths, where longer reads count as this long."""
LENGTH_QUANTILES = 21
MOST_CONTIGS = 10_000
"""With more, which are short too, the reads were aligned to transcripts."""
TRANSCRIPT_LENGTH = 10_000


class Alignments:
    """One pass over a file. `shapes` makes the pass; the other methods tell what it found."""

    def __init__(
        self, path: Path, bam: Bam, *, min_anchor: int, min_mapq: int, mismatch_reads: int
    ) -> None:
        self._path, self._bam, self._min_anchor, self._min_mapq = path, bam, min_anchor, min_mapq
        self.sample = ReadSample(mismatch_reads)
        self._tally = np.zeros(records.INTRONS + 1, np.int64)
        self._on_contig = np.zeros(len(bam.contigs), np.int64)
        self._lengths = np.zeros(LONGEST_READ + 1, np.int64)
        self._chains = np.zeros((1, records.NEXT + 1), np.int32)
        self._introns = np.zeros((1, 3), np.int32)
        self._heads = np.zeros(1 << 20, np.int32)

    def shapes(self) -> Iterator[pa.Table]:
        """Each shape once if the file is in coordinate order. Otherwise shapes recur."""
        held = np.empty((0, records.LENGTH + 1), np.int32)
        done: list[Rows] = []
        for reads in self._reads():
            reads = np.concatenate([held, reads])
            last = reads[-1, [CONTIG, START]]
            slots = np.zeros(2 << len(reads).bit_length(), np.int32)
            reads = reads[: records.collapse(reads, slots)]
            # More reads may start where the last did, so its shapes wait for the next piece.
            open_ = (reads[:, START] == last[1]) & (reads[:, CONTIG] == last[0])
            cut = len(reads) - np.count_nonzero(open_)
            held = reads[cut:]
            done.append(reads[:cut, : COPIES + 1].T)
            if sum(each.shape[1] for each in done) >= ROWS_AT_ONCE:
                yield _shape_table(done)
                done = []
        self._require_usable()
        yield _shape_table([*done, held[:, : COPIES + 1].T])

    def _reads(self) -> Iterator[Rows]:
        rest, tally = b"", self._tally
        for blocks in self._bam.pieces:
            data = np.frombuffer(bytearray().join([rest, *blocks]), np.uint8)
            most = len(data) // records.SMALLEST_RECORD + 1
            self._chains = _with_room(self._chains, tally[records.CHAINS] + 1, most)
            self._introns = _with_room(self._introns, tally[records.INTRONS], len(data) // 4)
            reads = np.empty((most, records.LENGTH + 1), np.int32)
            used, count = records.walk(
                data, self._min_mapq, self._min_anchor, self._on_contig, tally,
                reads, self._chains, self._introns, self._heads,
            )  # fmt: skip
            if used < 0 or len(data) - used > LARGEST_RECORD:
                raise damaged(self._path, f"record {self._records() + 1:,} is not valid")
            rest = data[used:].tobytes()
            if count:
                self.sample.add(data, reads[:count, records.OFFSET])
                lengths = np.bincount(np.minimum(reads[:count, records.LENGTH], LONGEST_READ))
                self._lengths[: len(lengths)] += lengths
                yield reads[:count]
        if rest:
            raise damaged(self._path, "its last record is cut short")

    def _dropped(self) -> dict[str, int]:
        return dict(zip(records.DROPPED, self._tally.tolist(), strict=False))

    def _records(self) -> int:
        return sum(self._dropped().values()) + int(self._on_contig.sum())

    def _require_usable(self) -> None:
        tally = ", ".join(f"{n:,} {reason}" for reason, n in self._dropped().items() if n)
        said = f"of its {self._records():,} records, {tally or 'none'} were dropped"
        if not self._tally[records.CHAINS] and _are_transcripts(self._bam.contigs):
            raise SpliceqlError(
                f"{self._path} is aligned to a transcriptome: its {len(self._bam.contigs):,} "
                f"contigs are transcripts, such as {self._bam.contigs[0][0][:40]}, and no read is "
                f"spliced ({said}). Give the alignments to the genome."
            )
        if not self._on_contig.any():
            raise SpliceqlError(
                f"{self._path} has no usable reads: {said}. Give reads that are aligned to the "
                "genome; if the aligner writes no NH tag, see the setting reads.min_mapq."
            )

    def chains(self) -> pa.Table:
        chains = self._chains[1 : self._tally[records.CHAINS] + 1]
        starts, ends, supported = self._introns[: self._tally[records.INTRONS]].T
        introns = pa.StructArray.from_arrays(
            [starts, ends, supported > 0], ["chrom_start", "chrom_end", "is_supported"]
        )
        return pa.table(
            {
                "chain": np.arange(len(chains)) + 1,
                "contig": chains[:, records.ON_CONTIG],
                "strand": pa.array(["-", None, "+"]).take(chains[:, records.STRAND] + 1),
                "is_reverse": chains[:, records.ON_REVERSE] > 0,
                "introns": pa.ListArray.from_arrays(offsets_of(chains[:, records.SIZE]), introns),
                "reads": chains[:, records.READS],
            }
        )

    def summary(self) -> pa.Table:
        counted = int(self._on_contig.sum())
        ranks = (np.arange(LENGTH_QUANTILES) + 0.5) / LENGTH_QUANTILES * counted
        contigs = [
            {"contig": number, "name": name, "length": length, "reads": self._on_contig[number]}
            for number in np.flatnonzero(self._on_contig)
            for name, length in [self._bam.contigs[number]]
        ]
        row = {
            "format": self._bam.format,
            "is_paired": bool(2 * self._tally[records.PAIRED] > counted),
            "read_lengths": np.searchsorted(np.cumsum(self._lengths), ranks).tolist(),
            "contigs": contigs,
            "dropped": [{"reason": reason, "reads": n} for reason, n in self._dropped().items()],
        }
        return pa.Table.from_pylist([row])


def _are_transcripts(contigs: list[tuple[str, int]]) -> bool:
    named = sum(name.startswith(("ENST", "ENSMUST", "NM_", "NR_", "XM_")) for name, _ in contigs)
    short = sum(length < TRANSCRIPT_LENGTH for _, length in contigs)
    return 2 * named > len(contigs) or short > max(MOST_CONTIGS, len(contigs) / 2)


def _with_room(rows: Rows, used: int, more: int) -> Rows:
    if used + more < len(rows):
        return rows
    grown = np.empty((2 * (used + more), rows.shape[1]), np.int32)
    grown[:used] = rows[:used]
    return grown


def _shape_table(pieces: list[Rows]) -> pa.Table:
    columns = np.empty((COPIES + 1, sum(piece.shape[1] for piece in pieces)), np.int32)
    np.concatenate(pieces, axis=1, out=columns)
    return pa.table(
        {
            "contig": columns[CONTIG],
            "chrom_start": columns[START],
            "span": columns[SPAN],
            "is_reverse": columns[REVERSE] > 0,
            "chain": pa.array(columns[CHAIN], mask=columns[CHAIN] == 0),
            "copies": columns[COPIES],
        }
    )
