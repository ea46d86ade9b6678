"""Shows the sheets of an xlsx workbook to the table reader as text."""

import csv
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO
from xml.etree.ElementTree import ParseError

import openpyxl

from spliceql.errors import SpliceqlError

MOST_BYTES = 1 << 28
"""Unpacked."""
MOST_CELLS = 5_000_000


def sheets_as_text(path: Path) -> Iterator[TextIO]:
    """Each visible sheet as tab-separated lines, with formulas as their last values."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MOST_BYTES:
            raise SpliceqlError(
                f"{path} unpacks to {size >> 20:,} MiB, but the limit for a workbook is "
                f"{MOST_BYTES >> 20} MiB. Save the sheet as .csv."
            )
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        texts = [_text(path, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
        book.close()
    except (OSError, KeyError, ValueError, ParseError, zipfile.BadZipFile) as error:
        raise SpliceqlError(
            f"{path} cannot be read as an xlsx workbook ({error}). Save it again, or as .csv."
        ) from error
    yield from texts


def _text(path: Path, sheet: Any) -> TextIO:
    sheet.reset_dimensions()  # some programs record the wrong size
    rows: list[list[str]] = []
    width = 0
    for cells in sheet.iter_rows(values_only=True):
        row = ["" if cell is None else " ".join(str(cell).splitlines()) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(row))
        if row and len(rows) * width > MOST_CELLS:
            raise SpliceqlError(
                f"{path}: the sheet {sheet.title!r} spans over {MOST_CELLS:,} cells, which is the "
                "limit for a workbook. Save it as .csv."
            )
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(row and row + [""] * (width - len(row)) for row in rows)
    text.seek(0)
    return text
