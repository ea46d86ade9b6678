"""Streams a step's rows into one Parquet file with the declared columns."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

ROW_GROUP = 122_880  # DuckDB's own size: the unit that it skips or gives to a thread


class TableWriter:
    def __init__(self, path: Path, schema: pa.Schema, other_columns: bool) -> None:
        self._path = path
        self._schema = schema
        self._other_columns = other_columns
        self._waiting: list[pa.Table] = []
        self._writer: pq.ParquetWriter | None = None

    def write(self, rows: Any) -> None:
        if hasattr(rows, "to_arrow_reader"):
            rows = rows.to_arrow_reader(ROW_GROUP)
        for batch in rows if isinstance(rows, pa.RecordBatchReader) else [rows]:
            self._waiting.append(self._conform(pa.table(batch)))
            if sum(map(len, self._waiting)) >= ROW_GROUP:
                self._flush()

    def close(self) -> Path:
        if self._waiting or self._writer is None:
            self._flush()
        assert self._writer is not None
        self._writer.close()
        return self._path

    def _conform(self, table: pa.Table) -> pa.Table:
        columns = {field.name: table[field.name].cast(field.type) for field in self._schema}
        if self._other_columns:
            columns |= {name: table[name] for name in table.column_names if name not in columns}
        return pa.table(columns)

    def _flush(self) -> None:
        table = pa.concat_tables(self._waiting or [self._schema.empty_table()])
        self._waiting = []
        if self._writer is None:
            text = [field.name for field in table.schema if pa.types.is_string(field.type)]
            self._writer = pq.ParquetWriter(
                self._path,
                table.schema,
                compression="zstd",
                compression_level=1,
                use_dictionary=text,
                column_encoding=dict.fromkeys(_ascending(table), "DELTA_BINARY_PACKED"),
                store_schema=False,
            )
        # A lookup reads whole row groups, so rows that hold long lists get smaller ones.
        lists = [column for column in table.columns if pa.types.is_list(column.type)]
        values = max([len(table), 1, *(len(pc.list_flatten(column)) for column in lists)])
        rows = max(2 * ROW_GROUP * len(table) // values, 1)
        self._writer.write_table(table.combine_chunks(), row_group_size=rows)


def _ascending(table: pa.Table) -> list[str]:
    """The integer columns that nearly always rise: their differences take far less room."""
    integers = [field.name for field in table.schema if field.type in (pa.int32(), pa.int64())]
    steps = {name: pc.greater_equal(table[name][1:], table[name][:-1]) for name in integers}
    return [name for name in integers if (pc.mean(steps[name]).as_py() or 0) > 0.99]
