"""Effects of variants that are given as sequence. It needs no project."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import Note, SpliceqlError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from spliceql.etl.tables import Table

__all__ = ["score_sequences"]


def score_sequences(variants: "str | os.PathLike[str] | pd.DataFrame") -> "pd.DataFrame":
    """Score a table, or its file: one row of `variant_id delta_psi p_disrupt` for each given.

    It has `variant_id upstream_intron exon downstream_intron offset ref alt` and, if the exon's
    inclusion is known, `ref_psi`. Sequences are on the sense strand, and `offset` counts from 0
    along the three joined. `delta_logit`, the `ref_psi` that was used and a `status` come too.
    """
    from spliceql.etl.minigenes import minigenes_in

    if isinstance(variants, str | os.PathLike):
        return stream_scores(Path(variants).expanduser(), lambda _: None).read_pandas()
    return _stream([minigenes_in(variants)] if len(variants) else [], lambda _: None).read_pandas()


def stream_scores(path: Path, note: Note) -> "pa.RecordBatchReader":
    """The scores of a file's variants, in its order."""
    from spliceql.etl.minigenes import read_minigenes

    return _stream(read_minigenes(path), note)


def _stream(tables: Iterable["Table"], note: Note) -> "pa.RecordBatchReader":
    import pyarrow as pa

    from spliceql.features.minigenes import SCORED, STATUSES

    reals = dict.fromkeys(["delta_psi", "p_disrupt", "delta_logit", "ref_psi"], pa.float32())
    schema = pa.schema({"variant_id": pa.string(), **reals, "status": pa.string()})

    def batches() -> Iterator[pa.RecordBatch]:
        tally: Counter[str] = Counter()
        for table in tables:
            scores = _scored(table)
            is_first = not tally
            tally.update(scores["status"].to_pylist())
            if is_first:
                _require_sense(table)
                _require_fit(table, scores["status"].to_pylist())
            yield from scores.cast(schema).to_batches()
        for status, count in tally.items():
            if status != SCORED:
                note(f"{count:,} of {tally.total():,} rows have no score: {STATUSES[status]}.")

    return pa.RecordBatchReader.from_batches(schema, batches())


def _scored(table: "Table") -> "pa.Table":
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    from spliceql.etl.minigenes import LEVEL, checked
    from spliceql.features.minigenes import SCORED, Minigenes
    from spliceql.models.effects import EffectModel

    rows = checked(table)
    given, measured = Minigenes.of(rows), rows[LEVEL].to_numpy()
    effects = EffectModel.load().predict(given.reference, given.alternate, given.source)
    scores = {
        "delta_psi": effects.delta_psi(measured),
        "p_disrupt": effects.p_disrupt(measured),
        "delta_logit": effects.change,
        "ref_psi": effects.starting_level(measured),
    }
    unscored = np.asarray(pc.not_equal(given.status, SCORED))
    columns = {name: pa.array(values, mask=unscored) for name, values in scores.items()}
    return pa.table({"variant_id": rows["variant_id"], **columns, "status": given.status})


def _require_fit(table: "Table", statuses: list[str]) -> None:
    """With offsets counted another way, one row in four would fit by chance and score wrongly."""
    from spliceql.features.minigenes import MISMATCH, OUTSIDE

    misfits = [row for row, status in enumerate(statuses) if status in (MISMATCH, OUTSIDE)]
    if 2 * len(misfits) > len(table):
        row = table.cells.slice(misfits[0], 1).to_pylist()[0]
        raise SpliceqlError(
            f"{table.path}: in {len(misfits):,} of the first {len(table):,} rows the sequence does "
            f"not have ref at offset (line {table.lines[misfits[0]]}: {row['ref'][:20]!r} at "
            f"{row['offset']}). Count offset from 0 at the first base of upstream_intron, and give "
            "ref and alt on the sense strand."
        )


def _require_sense(table: "Table") -> None:
    import pyarrow.compute as pc

    flipped = pc.and_(
        pc.match_substring_regex(table.cells["upstream_intron"], "(?i)[AG]C$"),
        pc.match_substring_regex(table.cells["downstream_intron"], "(?i)^C[TU]"),
    )
    if 2 * pc.sum(flipped).as_py() > len(table):
        table.refuse(flipped, "downstream_intron", "on the sense strand it starts with GT, not CT")
