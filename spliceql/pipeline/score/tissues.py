"""Spreads effects over tissues with the SQL of variant_effects."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from spliceql.bases import Indices
from spliceql.etl.tissues import tissue_named
from spliceql.pipeline import SQL_FOLDER
from spliceql.pipeline.scorer import Scorer
from spliceql.store.quoting import literal, with_tables

ROWS = 1 << 18
"""About the most rows that are held at once."""
EFFECT_ROWS = """
    select variant_id(chrom, pos, ref, alt) as variant_id, * exclude (row)
    from {}
    order by row, exon_id, tissue
"""


class Spread:
    def __init__(self, scorer: Scorer, tissues: Sequence[str] = ()) -> None:
        """With `tissues`, only those."""
        self._job = scorer.job
        self._job.require("exon_tissues")
        wanted = [tissue_named(name, scorer.tissues) for name in tissues]
        self._tissues = len(wanted or scorer.tissues) or 1
        # A project with no variants of its own has no such relation.
        stored = self._job.state.entries.get("variant_effects")
        sql = stored.sql if stored else (SQL_FOLDER / "variants/variant_effects.sql").read_text()
        if wanted:
            sql = f"from (\n{sql}\n) where list_contains({literal(wanted)}, tissue)"
        self._tables = {
            "exon_effects": "select row as variant_id, * from given",
            "spread": f"select * rename (variant_id as row) from (\n{sql}\n)",
        }

    def select(self, query: str, effects: pa.Table, **others: Any) -> pa.Table:
        """A query on `spread`: variant_effects for these effects, with `row` for variant_id."""
        return self._job.table(with_tables(self._tables, query), given=effects, **others)

    def parts(self, sizes: Indices) -> Iterator[tuple[int, int]]:
        """Ranges of items, each with so many rows per tissue, that are small enough to spread."""
        part = (np.cumsum(sizes) - sizes) * self._tissues // ROWS
        return pairwise([0, *(np.flatnonzero(np.diff(part)) + 1).tolist(), len(sizes)])


def rows_between(effects: pa.Table, start: int, end: int) -> pa.Table:
    """The effects whose `row` is in a range; they come in its order."""
    first, last = np.searchsorted(effects["row"].to_numpy(), [start, end])
    return effects[first:last]
