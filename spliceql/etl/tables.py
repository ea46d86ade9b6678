"""The one reader for tables that people type or save: delimited text and xlsx."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spliceql.errors import SpliceqlError, suggestion
from spliceql.etl.cells import Table
from spliceql.etl.text import LONGEST_LINE, open_text, whole_lines

__all__ = ["Table", "header_of", "read_batches", "read_table"]

MOST_BYTES = 1 << 30
"""Of cells in a table that is read whole."""
MOST_COLUMNS = 25_000
HEADER_WITHIN = 200
"""Lines."""
_SEPARATORS = "\t,;| "
_PADDING = " \t\xa0\u200b\ufeff"


def read_table(
    path: Path, required: Sequence[str] = (), optional: Sequence[str] = (), **options: Any
) -> Table:
    """A whole table. The arguments are those of `read_batches`."""
    batches, size = [], 0
    for batch in read_batches(path, required, optional, **options):
        batches.append(batch)
        if (size := size + batch.cells.nbytes + batch.lines.nbytes) > MOST_BYTES:
            raise SpliceqlError(
                f"{path} holds over {MOST_BYTES / 2**30:g} GiB of cells, which is the limit for "
                "this table. Remove the columns or rows that you do not need."
            )
    return replace(
        batches[0],
        cells=pa.concat_tables(batch.cells for batch in batches),
        lines=np.concatenate([batch.lines for batch in batches]),
    )


def read_batches(
    path: Path,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
    headless: Sequence[str] = (),
    row_names: str = "",
    quoted: bool = True,
) -> Iterator[Table]:
    """A table in batches of a few megabytes. One with no rows is an error.

    The header is the first line that names every `required` column, or with none required, any
    `optional` one. Those columns take the names given here, whatever their case and punctuation;
    `aliases` maps other spellings to them. If no line is a header, `headless` names the leading
    columns, or `row_names` a first column that R or pandas left without a name. With `quoted`
    false, a quotation mark is a character like any other.
    """
    spellings = {name: name for name in chain(required, optional)} | dict(aliases or {})
    known = {_plain(spelling): name for spelling, name in spellings.items()}
    fault = None
    for sheet in _sheets(path):
        head = next(whole_lines(path, sheet), "").split("\n", HEADER_WITHIN)
        try:
            header = _find_header(path, head[:HEADER_WITHIN], required, known, headless, row_names)
        except SpliceqlError as error:
            fault = fault or error
            continue
        rows = 0
        for batch in _batches(path, header, "\n".join(head[header.line :]), sheet, quoted):
            rows += len(batch)
            yield batch
        if not rows:
            raise SpliceqlError(f"{path} has a header but no rows. Check that it was saved whole.")
        return
    raise fault or SpliceqlError(f"{path} has no sheets. Check that it is the right file.")


def header_of(path: Path, names: Sequence[str]) -> set[str]:
    """Those of these names that stand as cells near the top of a file, to tell its kind."""
    heads = [next(whole_lines(path, sheet, 1 << 16), "") for sheet in _sheets(path)]
    words = set(re.findall(r"\w+", " ".join(heads).casefold()))
    return {name for name in names if name.casefold() in words}


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: list[str]
    """Empty for a column with no name."""
    others: tuple[str, ...]


def _sheets(path: Path) -> Iterator[TextIO]:
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from spliceql.etl.workbooks import sheets_as_text

        yield from sheets_as_text(path)
    elif path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise SpliceqlError(f"{path}: {path.suffix} files are not read. Save it as .xlsx or .csv.")
    else:
        with open_text(path) as file:
            yield file


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell too long to be a name
        return []
    return [cell.strip(_PADDING) for cell in cells]


def _find_header(
    path: Path,
    head: list[str],
    required: Sequence[str],
    known: Mapping[str, str],
    headless: Sequence[str],
    row_names: str,
) -> _Header:
    lines = [(number, line) for number, line in enumerate(head, 1) if _plain(line[:1000])]
    if not lines:
        raise SpliceqlError(f"{path} is empty. Check that it is the right file.")
    nearest: tuple[int, list[str]] = (-1, [])
    # Spaces come last, or a title that mentions the columns would pass for the header.
    for separators in (_SEPARATORS[:-1], " "):
        for number, line in lines:
            for separator in sorted(separators, key=line.count, reverse=True):
                cells = _split(line, separator)
                found = {known[name] for name in map(_plain, cells) if name in known}
                is_prose = separator == " " and len(cells) != len(lines[-1][1].split())
                if (found or not known) and found >= set(required) and not is_prose:
                    return _named(path, number, separator, cells, known)
                if len(found) > nearest[0] and not is_prose:
                    nearest = len(found), cells
    separator = next((mark for mark in _SEPARATORS if mark in lines[-1][1].strip()), "\t")
    width = len(_split(lines[-1][1], separator))
    if headless:
        return _Header(0, separator, [*headless, *[""] * width][:width], ())
    cells = _split(lines[0][1], separator)
    cells = cells[1:] if cells[:1] == [""] else cells
    if row_names and len(cells) == width - 1:
        return _named(path, lines[0][0], separator, [row_names, *cells], known)
    raise _no_header(path, nearest[1], required, known)


def _no_header(
    path: Path, cells: list[str], required: Sequence[str], known: Mapping[str, str]
) -> SpliceqlError:
    found = {known.get(_plain(cell)) for cell in cells}
    missing = [name for name in required if name not in found]
    wanted = ", ".join(missing) or " or ".join([*dict.fromkeys(known.values())][:3])
    hints = [(cell, suggestion(cell, missing)) for cell in cells if _plain(cell) not in known]
    hint = next((f" It has {cell!r}.{said}" for cell, said in hints if said), "")
    seen = ", ".join(repr(cell[:30]) for cell in cells[:8])
    return SpliceqlError(
        f"{path} has no column named {wanted}: the line most like a header has {seen}.{hint} "
        "Name the columns in a line above the rows."
    )


def _named(
    path: Path, line: int, separator: str, cells: list[str], known: Mapping[str, str]
) -> _Header:
    if len(cells) > MOST_COLUMNS:
        raise SpliceqlError(
            f"{path} has {len(cells):,} columns, but the limit is {MOST_COLUMNS:,}. Remove some."
        )
    # A column's own name goes before an alias of it.
    exact = {name for name in known.values() if _plain(name) in map(_plain, cells)}
    known = {
        plain: name for plain, name in known.items() if name not in exact or plain == _plain(name)
    }
    names = [known.get(_plain(cell), cell) for cell in cells]
    return _Header(line, separator, names, tuple(n for n in names if n and n not in known.values()))


def _batches(
    path: Path, header: _Header, start: str, file: TextIO, quoted: bool
) -> Iterator[Table]:
    line = header.line + 1
    for block in chain([start], whole_lines(path, file)):
        for _ in range(HEADER_WITHIN):  # finish a quoted cell that holds line ends
            if not quoted or '"' not in block or block.count('"') % 2 == 0:
                break
            block += file.readline(LONGEST_LINE)
        if block.strip() and len(batch := _parse(path, header, block, line, quoted)):
            yield batch
        line += block.count("\n")


def _parse(path: Path, header: _Header, block: str, line: int, quoted: bool) -> Table:
    separator, width = header.separator, len(header.names)
    if separator == " ":
        block = "\n".join(" ".join(row.split()) for row in block.split("\n"))
    elif quoted and separator != "\t" and f'{separator} "' in block:
        block = block.replace(f'{separator} "', f'{separator}"')
    skipped: list[int] = []
    ragged: list[pa.csv.InvalidRow] = []

    def on_ragged(row: pa.csv.InvalidRow) -> str:
        if row.text.startswith("#") or not row.text.strip(_PADDING + separator + "\x1a"):
            skipped.append(row.number - 1)
            return "skip"
        ragged.append(row)
        return "error"

    data, places = block.encode(), [str(place) for place in range(width)]
    try:
        parsed = pa.csv.read_csv(
            pa.BufferReader(data),
            pa.csv.ReadOptions(column_names=places, use_threads=False, block_size=len(data) + 1),
            pa.csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if quoted else False,
                ignore_empty_lines=False,
                invalid_row_handler=on_ragged,
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(places, pa.string())),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise SpliceqlError(f"{path} is not a table ({error}). Check the file.") from error
        row = ragged[0]
        raise SpliceqlError(
            f"{path}, line {line + row.number - 1} has {row.actual_columns} cells, but the table "
            f"has {width} columns: {row.text[:60]!r}. Give every row a cell for each column, "
            "quote a cell that holds the separator, and remove notes and totals. If that is the "
            "last line, the file may be truncated."
        ) from error
    rows = len(parsed) + len(skipped)
    if quoted and '"' in block and block.count('"') % 2 and rows < block.count("\n"):
        raise SpliceqlError(
            f"{path}, near line {line + rows - 1}: a quotation mark is never closed. Remove it."
        )
    return _tidy(path, header, parsed, line + np.delete(np.arange(rows), skipped))


def _tidy(path: Path, header: _Header, parsed: pa.Table, lines: np.ndarray) -> Table:
    """Trimmed and named, without comments and empty rows."""
    columns = [pc.utf8_trim(column.combine_chunks(), _PADDING) for column in parsed.columns]
    filled = np.zeros(len(lines), bool)
    named: dict[str, pa.Array] = {}
    for name, column in zip(header.names, columns, strict=True):
        filled |= pc.binary_length(column).to_numpy() > 0
        if name and not named.setdefault(name, column).equals(column):
            raise SpliceqlError(
                f"{path} has {Counter(header.names)[name]} different columns named {name!r}. "
                "Give each its own name."
            )
    filled &= ~pc.starts_with(columns[0], "# ").to_numpy(zero_copy_only=False)
    table = Table(
        path, pa.table(named), lines, tuple(dict.fromkeys(header.others)), header.separator
    )
    return table if filled.all() else table.filter(filled)
