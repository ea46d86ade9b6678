"""Tables of inclusion levels: plain, and vast-tools'."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spliceql.bases import Indices
from spliceql.errors import Note, SpliceqlError
from spliceql.etl.rows import distinct_rows
from spliceql.etl.tables import Table, header_of, read_batches, read_table

_PLACE = ("chrom", "start", "end", "strand")
_NOT_TISSUES = ("id", "name", "exon_id", "gene", "gene_id", "gene_name", "length", "width")
_ALIASES = {
    **dict.fromkeys(["chr", "chromosome", "contig", "seqname", "seqnames"], "chrom"),
    "exon_start": "start",
    "exon_end": "end",
    "stop": "end",
}
_FEWEST_TO_TELL = 20
"""Values above 0 that a column needs before its scale is judged."""
_CELLS = 1 << 19


@dataclass(frozen=True)
class Levels:
    exons: pa.Table
    """chrom as the file spells it, chrom_start, chrom_end, strand, and the `row` of `values`."""
    samples: list[str]
    values: NDArray[np.float64]
    """By row and sample, from 0 to 1; NaN where not measured."""

    def long(self, exons: pa.Table) -> Iterator[pa.Table]:
        """These exons, repeated for each sample with a level; for all samples if none has one."""
        for batch in exons.to_batches(max(1, _CELLS // len(self.samples))):
            values = self.values[batch["row"].to_numpy()]
            missing = np.isnan(values)
            rows, columns = np.nonzero(~missing | missing.all(axis=1, keepdims=True))
            samples = pa.array(self.samples).take(columns)
            psi = pa.array(values[rows, columns], mask=missing[rows, columns])
            yield (
                pa.table(batch)
                .take(rows)
                .append_column("tissue", samples)
                .append_column("psi", psi)
            )


def kind_of(path: Path) -> str:
    """'rmats', 'vast-tools' or 'table', by the header."""
    names = header_of(path, ("IncFormLen", "FullCO"))
    return "rmats" if "IncFormLen" in names else "vast-tools" if "FullCO" in names else "table"


def strands_of(table: Table) -> pa.Array:
    """The column `strand` as + and -, which Ensembl writes 1 and -1."""
    spellings = pa.array(["+", "1", "+1", "'+", "-", "-1", "\u2212", "\u2013", "'-"])
    found = pc.index_in(table.text("strand"), spellings)
    table.refuse(found.is_null(), "strand", "must be + or -")
    return pc.if_else(pc.less(found, 4), "+", "-")


def read_plain(path: Path, note: Note) -> Levels:
    """chrom, start, end (1-based, inclusive), strand, and a column of fractions or percent each."""
    table = read_table(path, _PLACE, _NOT_TISSUES, aliases=_ALIASES)
    firsts, lasts = (table.integers(name, low=1, filled=True) for name in ("start", "end"))
    table.refuse(pc.less(lasts, firsts), "end", "must not be less than start")
    exons = _exons(table.text("chrom", filled=True), firsts, lasts, strands_of(table))
    tissues = table.numeric_others(note)
    values = np.empty((len(table), len(tissues)))
    for column, name in enumerate(tissues):
        values[:, column] = table.numbers(name, 0, 100)
    values /= _scale(table, tissues, values, note)
    distinct, first = _distinct(exons, np.arange(len(exons)))
    for row in np.flatnonzero(first != np.arange(len(exons))):
        if not np.array_equal(values[row], values[first[row]], equal_nan=True):
            raise SpliceqlError(
                f"{path}: lines {table.lines[first[row]]} and {table.lines[row]} give different "
                "levels for the same exon. Keep one."
            )
    return Levels(distinct, tissues, values)


def _scale(table: Table, tissues: list[str], values: NDArray[np.float64], note: Note) -> int:
    """A table is in percent if most values say so, so that one slip cannot rescale the rest."""
    above_one, above_zero = (values > 1).sum(axis=0), (values > 0).sum(axis=0)
    if 2 * above_one.sum() <= above_zero.sum():
        for column in np.flatnonzero(above_one):
            table.refuse(values[:, column] > 1, tissues[column], "most levels run from 0 to 1")
        return 1
    for column in np.flatnonzero((above_one == 0) & (above_zero >= _FEWEST_TO_TELL)):
        raise SpliceqlError(
            f"{table.path}: {tissues[column]} runs from 0 to 1, but other columns are in percent. "
            "Put all columns on one scale."
        )
    note(f"{table.path.name}: read the levels as percent.")
    return 100


def read_vast_tools(path: Path, note: Note) -> Levels:
    """Exon events. Of several for one exon, the one that is measured in most samples."""
    exons, levels, events = [], [], 0
    for batch in read_batches(path, ("EVENT", "COORD", "FullCO")):
        samples = [name for name in batch.others if f"{name}-Q" in batch]
        if not samples:
            break
        events += len(batch)
        batch = batch.filter(pc.match_substring_regex(batch.text("EVENT"), r"EX\d"))
        exons.append(_vast_exons(batch))
        levels.append(np.column_stack([_vast_levels(batch, name) for name in samples]))
    if not any(len(part) > part["strand"].null_count for part in exons):
        raise SpliceqlError(
            f"{path} has no exon events (EX in the id) with the columns sample and sample-Q. "
            "Use the INCLUSION_LEVELS_FULL table of `vast-tools combine`."
        )
    values = np.concatenate(levels)
    preference = np.argsort(np.isnan(values).sum(axis=1), kind="stable")
    distinct = _distinct(pa.concat_tables(exons), preference)[0].drop_null()
    if skipped := events - len(distinct):
        note(
            f"{path.name}: skipped {skipped:,} of {events:,} events that are not exons, repeat "
            "one, or have no flanking site to tell the strand by."
        )
    return Levels(distinct, samples, values)


def _vast_exons(batch: Table) -> pa.Table:
    coord = pc.extract_regex(batch.text("COORD"), r"^(?P<c>.+):(?P<a>\d{1,9})-(?P<b>\d{1,9})$")
    batch.refuse(coord.is_null(), "COORD", "must read contig:first-last")
    chroms, *edges = coord.flatten()
    firsts, lasts = (edge.cast(pa.int64()) for edge in edges)
    batch.refuse(pc.less(lasts, firsts), "COORD", "must not end before it starts")

    def flank(pattern: str) -> pa.Array:
        found = pc.extract_regex(batch.text("FullCO"), pattern)
        return pc.struct_field(found, "site").cast(pa.int64())

    # FullCO runs donor, exon, acceptor, in transcript order.
    is_plus = pc.coalesce(
        pc.less(flank(r":(?P<site>\d{1,9})[+\d]*,"), firsts),
        pc.greater(flank(r",.*,(?P<site>\d{1,9})"), lasts),
    )
    return _exons(chroms, firsts, lasts, pc.if_else(is_plus, "+", "-"))


def _vast_levels(batch: Table, sample: str) -> pa.Array:
    is_covered = pc.invert(pc.match_substring_regex(batch.text(f"{sample}-Q"), "^N(,|$)"))
    return pc.if_else(is_covered, pc.divide(batch.numbers(sample, 0, 100), 100.0), None)


def _exons(chroms: pa.Array, firsts: pa.Array, lasts: pa.Array, strands: pa.Array) -> pa.Table:
    names = ["chrom", "chrom_start", "chrom_end", "strand"]
    return pa.table([chroms, pc.subtract(firsts, 1), lasts, strands], names)


def _distinct(exons: pa.Table, preference: Indices) -> tuple[pa.Table, Indices]:
    """Each exon once, with the `row` that is first in this order; and that row for every row."""
    firsts, exon = distinct_rows(exons.take(preference))
    rows = preference[firsts]
    return exons.take(rows).append_column("row", pa.array(rows)), rows[exon[np.argsort(preference)]]
