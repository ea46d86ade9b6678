"""A table's cells as text, and their reading as numbers, with errors that name the line."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spliceql.bases import Indices
from spliceql.errors import Note, SpliceqlError

_NO_TEXT = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN", "<NA>"]
_NO_NUMBER = r"(?i)^(na|n/a|nan|null|none|nd|[-.–—])$"  # noqa: RUF001
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_NUMBERLIKE = r"^[-+\d.,eE ]*\d[ %]*$"
_COMMA_GROUPED = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$"
_DOT_GROUPED = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$"
_SPACE_BETWEEN_GROUPS = r"(\d)[ '’\x{a0}\x{202f}](\d{3})"  # noqa: RUF001
_MONTH = "(jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sep|sept|oct|okt|nov|dec|dez)"
_DATE = (
    rf"(?i)^(\d\d?[-./ ]+{_MONTH}([-./ ]+\d+)?|{_MONTH}[-./ ]+\d+"
    r"|\d{1,4}[-./]\d\d?[-./]\d{1,4}([ T][\d:]+)?|[34]\d{4})$"  # the last: a date's serial number
)


@dataclass(frozen=True)
class Table:
    """Rows of a user's table. Each method gives one column, with NULL for an empty or NA cell."""

    path: Path
    cells: pa.Table
    """Every column as trimmed text."""
    lines: Indices
    """Each row's line in the file."""
    others: tuple[str, ...]
    """The columns that were not asked for by name, as the file spells them."""
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, column: str) -> bool:
        return column in self.cells.column_names

    def filter(self, keep: Any) -> "Table":
        mask = _mask(keep)
        return replace(self, cells=self.cells.filter(mask), lines=self.lines[mask])

    def text(self, column: str, *, filled: bool = False) -> pa.Array:
        """All NULL if the file lacks the column. With `filled`, an empty cell is an error."""
        if column not in self:
            return pa.nulls(len(self), pa.string())
        cells = self.cells[column].combine_chunks()
        missing = pc.is_in(cells, pa.array(_NO_TEXT))
        if filled:
            self.refuse(missing, column, "must have a value")
        return pc.if_else(missing, None, cells)

    def numbers(
        self, column: str, low: float = -np.inf, high: float = np.inf, *, filled: bool = False
    ) -> pa.Array:
        """Reals, with a decimal point or comma; 45% is 0.45."""
        return self._bounded(column, self.text(column, filled=filled), low, high, filled)

    def integers(
        self, column: str, low: int = 0, high: int = 2**31 - 1, *, filled: bool = False
    ) -> pa.Array:
        """Whole numbers, which may be written 1,200,000 or 1200000.0 or 1.2e+06."""
        cells = self.text(column, filled=filled)
        if not pc.all(pc.ascii_is_decimal(cells), min_count=0).as_py():
            rounded = _matches(cells, r"^\d[.,]\d{1,5}E\+\d+$")
            self.refuse(rounded, column, "must keep all its digits, which a spreadsheet rounded")
            grouped = _matches(cells, r"^[1-9]\d{0,2}(([.,]\d{3}){2,}|,\d{3})$")
            if self.separator == ";":
                grouped = _matches(cells, r"^[1-9]\d{0,2}(([.,]\d{3}){2,}|\.\d{3})$")
            cells = pc.if_else(grouped, pc.replace_substring_regex(cells, "[.,]", ""), cells)
        values = self._bounded(column, cells, low, high, filled)
        self.refuse(pc.not_equal(pc.floor(values), values), column, "must be a whole number")
        return values.cast(pa.int64())

    def symbols(self, column: str, note: Note) -> pa.Array:
        """Gene symbols. Those that a spreadsheet turned into dates are reported, and NULL."""
        cells = self.text(column)
        dates = _matches(cells, _DATE)
        if len(rows := np.flatnonzero(_mask(dates))):
            note(
                f"{self.path.name}: a spreadsheet turned {len(rows):,} gene symbols into dates, "
                f"such as {cells[rows[0]].as_py()!r} on line {self.lines[rows[0]]}. They match no "
                "gene. Retype them (SEPTIN2, MARCHF1) in a column formatted as text."
            )
        return pc.if_else(dates, None, cells)

    def numeric_others(self, note: Note) -> list[str]:
        """The other columns that hold numbers, sorted: a table's tissues. The rest are reported."""
        for name in self.others:
            if name.lower() in ("tissue", "sample"):
                raise SpliceqlError(
                    f"{self.path} has a column named {name}, but needs a column for each tissue, "
                    "under the tissue's name. Pivot it."
                )
        firsts = {name: self.text(name).drop_null()[:1000] for name in sorted(self.others)}
        names = [
            name for name, cells in firsts.items() if _mask(_matches(cells, _NUMBERLIKE)).any()
        ]
        if not names:
            raise SpliceqlError(f"{self.path} has no column of numbers. Add one for each tissue.")
        if rest := [name for name in self.others if name not in names]:
            note(f"{self.path.name}: skipped columns with no numbers ({', '.join(rest)}).")
        return names

    def refuse(self, wrong: Any, column: str, rule: str) -> None:
        """Stop at the first row where `wrong` is true: '<column> is <value>, but <rule>'."""
        if len(rows := np.flatnonzero(_mask(wrong))):
            self._fail(rows[0], column, rule)

    def _fail(self, row: int, column: str, rule: str) -> NoReturn:
        value = self.cells[column][row].as_py()
        raise SpliceqlError(
            f"{self.path}, line {self.lines[row]}: {column} is "
            f"{repr(value[:60]) if value else 'empty'}, but {rule}. Correct that cell."
        )

    def _bounded(
        self, column: str, cells: pa.Array, low: float, high: float, filled: bool
    ) -> pa.Array:
        try:
            values = cells.cast(pa.float64())
        except pa.ArrowInvalid:
            values = self._formatted(column, cells)
        values = pc.if_else(pc.is_nan(values), None, values)
        if filled:
            self.refuse(values.is_null(), column, "must have a value")
        self.refuse(pc.is_inf(values), column, "must be finite")
        self.refuse(pc.less(values, float(low)), column, f"must be at least {low:,}")
        self.refuse(pc.greater(values, float(high)), column, f"must be at most {high:,}")
        return values

    def _formatted(self, column: str, cells: pa.Array) -> pa.Array:
        """Numbers as a spreadsheet shows them."""
        cells = pc.if_else(_matches(cells, _NO_NUMBER), None, cells)
        percent = pc.ends_with(cells, "%")
        cells = pc.utf8_rtrim(pc.replace_substring(cells, "\u2212", "-"), "% \xa0")
        for _ in range(2):  # neighbouring matches overlap by a digit
            cells = pc.replace_substring_regex(cells, _SPACE_BETWEEN_GROUPS, r"\1\2")
        decimal, grouping, grouped = (
            (",", ".", _DOT_GROUPED)
            if self._has_decimal_commas(column, cells)
            else (".", ",", _COMMA_GROUPED)
        )
        cells = pc.if_else(
            _matches(cells, grouped), pc.replace_substring(cells, grouping, ""), cells
        )
        cells = pc.replace_substring(cells, decimal, ".")
        self.refuse(pc.invert(_matches(cells, _NUMBER)), column, "must be a number")
        return pc.divide(cells.cast(pa.float64()), pc.if_else(percent, 100.0, 1.0))

    def _has_decimal_commas(self, column: str, cells: pa.Array) -> bool:
        commas = _matches(cells, r"^[-+\d.]*,\d+([eE][+-]?\d+)?$")
        points = pc.and_not(pc.match_substring(cells, "."), _matches(cells, _DOT_GROUPED))
        if pc.any(pc.and_not(commas, _matches(cells, _COMMA_GROUPED))).as_py():
            self.refuse(points, column, "other cells of the column have a decimal comma")
            return True
        if pc.any(points).as_py() or not pc.any(commas).as_py():
            return False
        if self.separator != ";":
            self.refuse(commas, column, "its comma could mark decimals or thousands")
        return True


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, pattern)


def _mask(condition: Any) -> Any:
    """A NumPy mask, in which NULL is false."""
    if isinstance(condition, np.ndarray):
        return condition
    return condition.fill_null(False).to_numpy(zero_copy_only=False)
