"""GTEx's table of junctions by samples, summed into groups of samples as it streams past."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Codes, Indices
from spliceql.errors import Note, SpliceqlError
from spliceql.etl.contigs import some
from spliceql.etl.text import LONGEST_LINE, damaged, open_bytes, whole_lines
from spliceql.jit import kernel

_NAME = (
    r"^(?P<contig>.+)[_:](?P<first>[1-9]\d{0,8})[_-](?P<last>\d{1,9})(?:[_:](?P<strand>[-+.?]))?$"
)
_TAB, _NEWLINE, _RETURN, _POINT, _ZERO, _NINE = b"\t\n\r.09"


@dataclass(frozen=True)
class Gct:
    path: Path
    rows: int
    columns: list[str]

    @classmethod
    def open(cls, path: Path) -> "Gct":
        with open_bytes(path) as file:
            version, size, names = (
                file.readline(LONGEST_LINE).decode("utf-8-sig", "replace") for _ in range(3)
            )
        if version.split() != ["#1.2"] or not "".join(size.split()[:1]).isdecimal():
            raise SpliceqlError(
                f"{path} is not a GCT: it must start with #1.2 and then its size, but starts with "
                f"{version[:40]!r}. Other junction files go in the sample sheet."
            )
        columns = names.rstrip().split("\t")[2:]
        if repeated := [name for name, count in Counter(columns).items() if count > 1]:
            raise SpliceqlError(f"{path} has several columns named {some(repeated)}. Keep one.")
        return cls(path, int(size.split()[0]), columns)

    def samples(self, tissues: Mapping[str, str], most: int, note: Note) -> dict[str, list[int]]:
        """The columns of each sample: one each, or with more than `most`, all of a tissue's."""
        known = [i for i, name in enumerate(self.columns) if name in tissues]
        if not known:
            raise SpliceqlError(
                f"No sample of {self.path} ({some(self.columns)}) has a tissue in the attributes "
                f"file ({some(tissues)}). Give the attributes of the same release."
            )
        if unknown := [name for name in self.columns if name not in tissues]:
            note(
                f"{self.path.name}: skipped {len(unknown):,} of {len(self.columns):,} samples, "
                f"which have no tissue in the attributes file ({some(unknown)})."
            )
        groups: dict[str, list[int]] = {}
        for i in known:
            name = self.columns[i]
            groups.setdefault(name if len(known) <= most else tissues[name], []).append(i)
        return groups

    def column(self, sample: str, note: Note) -> pa.Table:
        """One sample's junctions, in the columns of `read_junctions`."""
        if sample not in self.columns:
            raise SpliceqlError(
                f"{self.path} has no column {sample!r}: it has {some(self.columns)}. Name the "
                "sample as its column is named, or give the whole file as inputs.junctions."
            )
        [rows] = self.sums([[self.columns.index(sample)]], note)
        return rows.append_column("multi_mapped", pa.repeat(0, len(rows)))

    def sums(self, groups: Sequence[Sequence[int]], note: Note) -> Iterator[pa.Table]:
        """For each group of columns, every junction with its summed reads, also where none."""
        group_of = np.full(len(self.columns), len(groups))
        for group, columns in enumerate(groups):
            group_of[columns] = group
        names: list[bytes] = []
        sums = []
        with open_bytes(self.path) as file:
            for _ in range(3):
                file.readline()
            for block in whole_lines(self.path, file):
                if text := block.strip(b"\r\n"):
                    sums.append(self._add_up(text + b"\n", group_of, len(groups), names))
        if len(names) != self.rows or not names:
            raise damaged(self.path, f"it has {len(names):,} rows, but announces {self.rows:,}")
        # A junction that is listed for each of two genes still has its reads only once.
        firsts = np.sort(np.unique(np.array(names, object), return_index=True)[1])
        if len(firsts) < len(names):
            note(f"{self.path.name}: skipped {len(names) - len(firsts):,} repeated junctions.")
        introns = self._introns([name.decode(errors="replace") for name in names]).take(firsts)
        for group in range(len(groups)):
            reads = np.concatenate([each[:, group] for each in sums])[firsts]
            yield introns.append_column("reads", pa.array(reads))

    def _add_up(self, text: bytes, group_of: Indices, groups: int, names: list[bytes]) -> Indices:
        data = np.frombuffer(text, np.uint8)
        most = len(text) // (2 * len(group_of) + 2) + 1
        starts, sums = np.empty(most, np.int64), np.zeros((most, groups + 1), np.int64)
        rows, column = _add_rows(data, group_of, starts, sums)
        if column >= 0:
            cells = text[starts[rows] : text.index(b"\n", starts[rows])].rstrip().split(b"\t")[2:]
            where = f"{self.path}, line {len(names) + rows + 4}"
            if len(cells) != len(group_of):
                raise SpliceqlError(
                    f"{where} has {len(cells):,} counts for {len(group_of):,} samples. "
                    "If that is the last line, the file is truncated."
                )
            raise SpliceqlError(
                f"{where}: {self.columns[column]} is {cells[column].decode(errors='replace')!r}, "
                "but must be a whole number of reads. Give the GCT of junction counts."
            )
        names += [text[start : text.index(b"\t", start)] for start in starts[:rows].tolist()]
        return sums[:rows].copy()

    def _introns(self, names: list[str]) -> pa.Table:
        parts = pc.extract_regex(pa.array(names), _NAME)
        contig, first, last, strand = parts.flatten()
        starts, ends = pc.subtract(first.cast(pa.int64()), 1), last.cast(pa.int64())
        if len(wrong := np.flatnonzero(pc.less_equal(ends, starts).fill_null(True))):
            raise SpliceqlError(
                f"{self.path}, line {wrong[0] + 4}: {names[wrong[0]][:60]!r} does not name an "
                "intron, as chr1_12058_12178 or chr1:12058-12178:+ do. Give the GCT of junctions."
            )
        strand = pc.if_else(pc.is_in(strand, pa.array(["+", "-"])), strand, None)
        return pa.table(
            {"contig": contig, "chrom_start": starts, "chrom_end": ends, "strand": strand}
        )


@kernel
def _add_rows(text: Codes, group_of: Indices, starts: Indices, sums: Indices) -> tuple[int, int]:
    """Add each count to its row and group. Returns the rows done, and the faulty column or -1."""
    at = row = 0
    while at < len(text):
        starts[row] = at
        for _ in range(2):
            while text[at] != _TAB:
                if text[at] == _NEWLINE:
                    return row, 0
                at += 1
            at += 1
        for column in range(len(group_of)):
            first, count = at, 0
            while _ZERO <= text[at] <= _NINE:
                count = 10 * count + text[at] - _ZERO
                at += 1
            if not 0 < at - first <= 12:
                return row, column
            if text[at] == _POINT and text[at + 1] == _ZERO:
                at += 2
            at += text[at] == _RETURN
            if text[at] != (_TAB if column < len(group_of) - 1 else _NEWLINE):
                return row, column
            sums[row, group_of[column]] += count
            at += 1
        row += 1
    return row, -1
