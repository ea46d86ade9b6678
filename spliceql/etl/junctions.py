"""Junction files: STAR's SJ.out.tab, BED12 from regtools or TopHat, and LeafCutter's .junc."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.errors import SpliceqlError
from spliceql.etl.cells import Table
from spliceql.etl.text import open_bytes, open_text, whole_lines

_BED = ("contig", "start", "end", "name", "reads", "strand")
COLUMNS = {
    "STAR": ("contig", "start", "end", "strand", "motif", "known", "reads", "multi", "overhang"),
    "BED12": (*_BED, "thick start", "thick end", "colour", "blocks", "block sizes", "block starts"),
    "LeafCutter": _BED,
}
_STRANDS = {"+": "+", "-": "-", ".": None, "?": None}
_STAR_STRANDS = {"1": "+", "2": "-", "0": None}


def is_gct(path: Path) -> bool:
    with open_bytes(path) as file:
        return b"#1.2" in file.read(7)


def read_junctions(path: Path) -> pa.Table:
    """Introns (contig, chrom_start, chrom_end, strand) with their reads and multi-mapped reads."""
    with open_bytes(path) as file:
        if file.read(4) in (b"BAM\1", b"CRAM", b"@HD\t", b"@SQ\t"):
            raise SpliceqlError(
                f"{path} holds alignments, so its name must end in .bam, .cram or .sam. Rename it."
            )
    pieces = [_introns(kind, table) for kind, table in _tables(path)]
    if not pieces:
        raise SpliceqlError(f"{path} has no junctions. Check that it is the right file.")
    return pa.concat_tables(pieces)


def _tables(path: Path) -> Iterator[tuple[str, Table]]:
    kind, first_line = "", 1
    with open_text(path) as file:
        for block in whole_lines(path, file):
            lines = pc.utf8_trim_whitespace(pa.array(block.removesuffix("\n").split("\n")))
            is_row = pc.invert(pc.match_substring_regex(lines, r"^($|#|(track|browser)\b)"))
            numbers = first_line + np.flatnonzero(is_row)
            first_line += len(lines)
            if not len(numbers):
                continue
            rows = lines.filter(is_row)
            has_tabs = "\t" in rows[0].as_py()
            cells = pc.split_pattern(rows, "\t") if has_tabs else pc.ascii_split_whitespace(rows)
            widths = pc.list_value_length(cells).to_numpy()
            kind = kind or _kind(path, widths[0], rows[0].as_py())
            names = COLUMNS[kind]
            if len(ragged := np.flatnonzero(widths != len(names))):
                raise SpliceqlError(
                    f"{path}, line {numbers[ragged[0]]} has {widths[ragged[0]]} columns, but "
                    f"{kind} has {len(names)}. If that is the last line, the file is truncated."
                )
            columns = {name: pc.list_element(cells, i) for i, name in enumerate(names)}
            yield kind, Table(path, pa.table(columns), numbers, (), "\t")


def _kind(path: Path, width: int, line: str) -> str:
    for kind, names in COLUMNS.items():
        if len(names) == width:
            return kind
    raise SpliceqlError(
        f"{path} is not a junction file: its first row has {width} columns ({line[:60]!r}), but "
        "STAR's has 9, BED12 12 and LeafCutter's 6. The sample sheet takes those, and files that "
        "end in .bam, .cram or .sam."
    )


def _introns(kind: str, table: Table) -> pa.Table:
    starts = table.integers("start", int(kind == "STAR"), filled=True).to_numpy()
    ends = table.integers("end", filled=True).to_numpy()
    if kind == "STAR":
        starts = starts - 1
    if kind == "BED12":
        sizes = pc.extract_regex(table.cells["block sizes"], r"^(?P<a>\d{1,9}),(?P<b>\d{1,9}),?$")
        table.refuse(sizes.is_null(), "block sizes", "must give a junction's two anchors")
        left, right = (anchor.cast(pa.int64()).to_numpy() for anchor in sizes.flatten())
        starts, ends = starts + left, ends - right
    table.refuse(ends <= starts, "end", "the intron must end after it starts")
    strands = _STAR_STRANDS if kind == "STAR" else _STRANDS
    strand = pc.index_in(table.cells["strand"], pa.array(list(strands)))
    table.refuse(strand.is_null(), "strand", f"in {kind} must be one of {' '.join(strands)}")
    return pa.table(
        {
            "contig": table.text("contig", filled=True),
            "chrom_start": starts,
            "chrom_end": ends,
            "strand": pa.array(list(strands.values())).take(strand),
            "reads": table.integers("reads", filled=True),
            "multi_mapped": table.integers("multi").fill_null(0),
        }
    )
