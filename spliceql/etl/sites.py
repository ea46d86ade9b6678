"""Splice-site sequences to score: one to a line, in a table's `sequence` column, or as FASTA."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import IUPAC
from spliceql.errors import SpliceqlError
from spliceql.etl.genome import read_fasta
from spliceql.etl.tables import read_batches
from spliceql.etl.text import open_bytes

_LETTER = f"[{''.join(IUPAC)}U]"
_SITE = f"(?i)^({_LETTER}{{9}}|{_LETTER}{{23}})$"
_ALIASES = dict.fromkeys(("seq", "sequences"), "sequence")


def read_sites(path: Path) -> Iterator[pa.Array]:
    if path.is_file() and _is_fasta(path):  # a pipe can be read only once
        names, sequences = read_fasta(path)
        yield checked_sites(pa.array(sequences.strings()), lambda row: f"{path}: {names[row]!r}")
        return
    for table in read_batches(path, ("sequence",), aliases=_ALIASES, headless=("sequence",)):
        lines = table.lines
        yield checked_sites(table.text("sequence"), lambda row: f"{path}, line {lines[row]}")  # noqa: B023


def _is_fasta(path: Path) -> bool:
    with open_bytes(path) as file:
        return file.read(1 << 10).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b">")


def checked_sites(column: pa.Array, where: Callable[[int], str]) -> pa.Array:
    """The column, once every sequence in it is known to be a donor or an acceptor."""
    row = pc.index(pc.match_substring_regex(column, _SITE).fill_null(False), False).as_py()
    if row >= 0:
        text = column[row].as_py() or ""
        raise SpliceqlError(
            f"{where(row)} is {text[:40]!r}, of {len(text):,} letters. A donor is 9 bases (3 of "
            "the exon, 6 of the intron) and an acceptor 23 (20 of the intron, 3 of the exon). "
            "Give one such sequence to a line, or a table with a column named sequence."
        )
    return column
