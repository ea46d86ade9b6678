"""Writes results: to a terminal, a pipe or a file whose ending picks the format."""

import csv
import gzip
import math
import os
import re
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from spliceql.errors import SpliceqlError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

FORMATS = {".tsv": "tsv", ".txt": "tsv", ".csv": "csv", ".json": "json", ".parquet": "parquet"}
TABLE_ROWS = 200
_LINES_AT_ONCE = 1 << 14
# Text that a spreadsheet would run. A lone sign (a strand) and a plain number are not formulas.
FORMULA = r"^([=@\t\r]|[+-].)"
NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"


def format_of(path: Path) -> str:
    """The format that a file name asks for."""
    name = Path(path.name.lower().removesuffix(".gz"))
    if name.suffix not in FORMATS or path.name.lower().endswith(".parquet.gz"):
        raise SpliceqlError(
            f"{path}: the ending picks the format, and this one is not known. "
            f"Use one of {', '.join(FORMATS)}; text formats may add .gz."
        )
    return FORMATS[name.suffix]


def spare_inputs(path: Path | None, *inputs: str | Path | None) -> None:
    """Stop if writing to `path` would replace one of these files."""
    for given in map(Path, filter(None, inputs)):
        if path and path.exists() and given.exists() and path.samefile(given):
            raise SpliceqlError(f"{path} is an input, and would be lost. Give -o another name.")


def check(path: Path | None, form: str | None, *inputs: str | Path | None) -> None:
    """Refuse, before any long work, an output that `write` could not or should not make."""
    spare_inputs(path, *inputs)
    if path and not form:
        format_of(path)
    if path:
        _require_place(path)


def _require_place(path: Path) -> None:
    if path.is_dir():
        raise SpliceqlError(f"Cannot write {path}: it is a folder. Name a file in it.")
    if not path.parent.is_dir():
        raise SpliceqlError(f"Cannot write {path}: there is no folder {path.parent}. Create it.")


def say(message: str) -> None:
    """Messages go to standard error; standard output is for results."""
    print(message, file=sys.stderr)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write instead of `path`. Only a finished file takes the place of the old one."""
    _require_place(path)
    if path.exists() and not path.is_file():  # a pipe or a device, which must stay one
        yield path
        return
    target = path.resolve()
    aside = target.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield aside
        aside.replace(target)
    finally:
        aside.unlink(missing_ok=True)


def write(
    rows: Any,
    path: Path | None = None,
    form: str | None = None,
    connection: "DuckDBPyConnection | None" = None,
) -> None:
    """Stream a DuckDB relation, an Arrow table or reader, or a DataFrame.

    With no path it goes to standard output: a table on a terminal, else TSV. Given a relation's
    connection, text streams through that, and a small query is spared the import of Arrow.
    """
    import duckdb

    form = form or (format_of(path) if path else "table" if sys.stdout.isatty() else "tsv")
    if form == "parquet" and path is None:
        raise SpliceqlError("Parquet is not text. Name a file with -o.")
    raised: list[BaseException] = []
    relation = rows if isinstance(rows, duckdb.DuckDBPyRelation) else _relation(rows, raised)
    try:
        if path is None:
            _write(relation, form, None, connection)
        else:
            with replacing(path) as aside:
                _write(relation, form, aside, connection)
    except duckdb.Error as error:
        raise (raised[0] if raised else SpliceqlError(str(error))) from None


def _relation(rows: Any, raised: list[BaseException]) -> "DuckDBPyRelation":
    """DuckDB turns an error in a stream into text, so the error itself is put in `raised`."""
    import duckdb
    import pyarrow as pa

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            yield from rows
        except BaseException as error:
            raised.append(error)
            raise

    streaming = isinstance(rows, pa.RecordBatchReader)
    source = (
        pa.RecordBatchReader.from_batches(rows.schema, batches()) if streaming else pa.table(rows)
    )
    return duckdb.connect(config={"threads": 1}).from_arrow(source)


def _write(relation: "DuckDBPyRelation", form: str, path: Path | None, connection: Any) -> None:
    if form == "parquet":
        relation.write_parquet(os.fspath(path or ""), compression="zstd")
    elif form == "table":
        with _text(path) as file:
            print_table(relation.columns, relation.limit(TABLE_ROWS + 1).fetchall(), file)
    else:
        with _text(path) as file:
            if form == "json":
                _write_json(relation.project("*"), file, connection)  # that numbers repeated names
            else:
                _write_delimited(relation, form, file, connection)


@contextmanager
def _text(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
    elif path.suffix.lower() == ".gz":
        with gzip.open(path, "wt", 3, encoding="utf-8", newline="") as file:
            yield file
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file


def _lines(lines: "DuckDBPyRelation", connection: Any) -> Iterator[list[str]]:
    """DuckDB formats each row, which is many times faster than Python formatting each cell."""
    import duckdb

    if connection:
        try:
            result = connection.execute(lines.sql_query())
            while rows := result.fetchmany(_LINES_AT_ONCE):
                yield [line for (line,) in rows]
        finally:
            connection.abort()
        return
    try:
        for batch in lines.to_arrow_reader(_LINES_AT_ONCE):
            if len(batch):
                yield batch[0].to_pylist()
    except OSError as error:  # how Arrow passes on a query's failure once the stream has begun
        raise duckdb.Error(str(error)) from error


def _write_delimited(
    relation: "DuckDBPyRelation", form: str, file: TextIO, connection: Any
) -> None:
    separator = "," if form == "csv" else "\t"
    cells = []
    for number, kind in enumerate(relation.types, 1):
        cell = f"#{number}::text"
        if not _is_plain(str(kind)):
            if form == "csv":
                risky = f"regexp_matches({cell}, '{FORMULA}') and {cell} !~ '{NUMBER}'"
                cell = f"if({risky}, '''' || {cell}, {cell})"
            quoted = f"""'"' || replace({cell}, '"', '""') || '"'"""
            cell = f"""if(regexp_matches({cell}, '[{separator}"\\r\\n]'), {quoted}, {cell})"""
        cells.append(cell)
    lines = _lines(relation.project("concat(" + f", '{separator}', ".join(cells) + ")"), connection)
    first = next(lines, [])  # a query that fails at once prints no header
    names = [_defused(name) if form == "csv" else name for name in relation.columns]
    csv.writer(file, delimiter=separator, lineterminator="\n").writerow(names)
    for batch in chain([first], lines):
        file.write("\n".join([*batch, ""]))


def _is_plain(kind: str) -> bool:
    return re.fullmatch(r"U?\w*INT(EGER)?|FLOAT|DOUBLE|BOOLEAN|DECIMAL\(.*\)", kind) is not None


def _defused(text: str) -> str:
    return f"'{text}" if re.match(FORMULA, text) and not re.match(NUMBER, text) else text


def _write_json(relation: "DuckDBPyRelation", file: TextIO, connection: Any) -> None:
    pairs = []
    for number, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        value = f"#{number}"
        if str(kind) in ("FLOAT", "DOUBLE"):  # JSON has no NaN or infinity
            value = f"if(isfinite({value}), {value}::text::double, null)"
        pairs.append("'" + name.replace("'", "''") + f"', {value}")
    opening = "[\n"
    for batch in _lines(relation.project(f"json_object({', '.join(pairs)})::text"), connection):
        file.write(opening + ",\n".join(batch))
        opening = ",\n"
    file.write("[]\n" if opening == "[\n" else "\n]\n")


def print_table(
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    file: TextIO,
    limit: int | None = TABLE_ROWS,
) -> None:
    """Aligned columns for a person to read; only the first rows of a long result."""
    cells = [list(map(shown, row)) for row in [columns, *rows[:limit]]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    right = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(columns))]
    for row in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        padded = (
            c.rjust(w) if r else c.ljust(w) for c, w, r in zip(row, widths, right, strict=True)
        )
        print("  ".join(padded).rstrip(), file=file)
    if limit and len(rows) > limit:
        print(f"(the first {limit} rows; -o FILE or --format tsv gives all)", file=file)


def shown(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    return "" if value is None else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value))
