"""What every annotation format is read into."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices, offsets_of, ranges
from spliceql.etl.rows import distinct_rows

IDENTITY = ["chrom", "gene_id", "transcript_id", "strand"]
LABELS = [*IDENTITY, "gene_name", "gene_type"]


@dataclass(frozen=True)
class Transcripts:
    """Exon i spans starts[i] to ends[i], 0-based and half-open, in row owner[i] of `labels`.

    A reader gives them in any order, and may give a transcript several rows. The methods after
    `merged` need what it returns: a row per transcript, and exons sorted by owner and start.
    """

    labels: pa.Table
    owner: Indices
    starts: Indices
    ends: Indices

    @classmethod
    def concatenate(cls, blocks: Iterable["Transcripts"]) -> "Transcripts":
        parts = list(blocks)
        firsts = offsets_of([len(part.labels) for part in parts])
        return cls(
            pa.concat_tables(part.labels for part in parts),
            np.concatenate(
                [part.owner + first for part, first in zip(parts, firsts, strict=False)]
            ),
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
        )

    def labelled(self, name: str, values: Any) -> "Transcripts":
        place = self.labels.column_names.index(name)
        return replace(self, labels=self.labels.set_column(place, name, values))

    def merged(self) -> "Transcripts":
        firsts, rows = distinct_rows(self.labels.select(IDENTITY))
        owner = rows[self.owner]
        order = np.argsort(owner << 32 | self.starts, kind="stable")
        labels = self.labels.take(firsts).combine_chunks()
        return Transcripts(labels, owner[order], self.starts[order], self.ends[order])

    @property
    def continues(self) -> Any:
        """For each exon but the last, whether an intron leads from it to the next."""
        return (self.owner[1:] == self.owner[:-1]) & (self.starts[1:] > self.ends[:-1])

    @property
    def counts(self) -> Indices:
        return np.bincount(self.owner, minlength=len(self.labels))

    def take(self, rows: Indices) -> "Transcripts":
        """These transcripts, in this order."""
        counts = self.counts
        exons = ranges(offsets_of(counts)[rows], counts[rows])
        owner = np.repeat(np.arange(len(rows)), counts[rows])
        return Transcripts(self.labels.take(rows), owner, self.starts[exons], self.ends[exons])

    def filter(self, mask: Any) -> "Transcripts":
        rows = np.flatnonzero(np.asarray(mask))
        return self if len(rows) == len(self.labels) else self.take(rows)

    def introns(self, exons: Indices) -> pa.Table:
        """The introns to the right of these exons."""
        spans = {"chrom_start": self.ends[exons], "chrom_end": self.starts[exons + 1]}
        return _beside(self.labels.select(["chrom", "strand"]).take(self.owner[exons]), spans)

    def transcript_rows(self) -> pa.Table:
        bounds = offsets_of(self.counts)
        spans = {"chrom_start": self.starts[bounds[:-1]], "chrom_end": self.ends[bounds[1:] - 1]}
        return _beside(self.labels, spans | {"exon_count": np.diff(bounds)})

    def exon_rows(self) -> pa.Table:
        counts = self.counts
        from_left = np.arange(len(self.owner)) - offsets_of(counts)[self.owner]
        from_right = counts[self.owner] - from_left - 1
        is_minus = pc.equal(self.labels["strand"], "-").to_numpy()[self.owner]
        columns = {"exon_number": np.where(is_minus, from_right, from_left) + 1}
        for edge, values in (("start", self.starts), ("end", self.ends)):
            columns[f"chrom_{edge}"] = values = values.astype(np.int32)
            columns[f"left_{edge}"] = pa.array(np.roll(values, 1), mask=from_left == 0)
            columns[f"right_{edge}"] = pa.array(np.roll(values, -1), mask=from_right == 0)
        return _beside(self.labels.select(IDENTITY).take(self.owner), columns)


def _beside(table: pa.Table, columns: dict[str, Any]) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)
