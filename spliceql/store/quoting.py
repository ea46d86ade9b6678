"""Users' text stays text in generated SQL."""

import glob
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: Any) -> str:
    """A constant for a string, number, boolean, None, or a list or mapping of those."""
    if value is None:
        return "null"
    if isinstance(value, bool | int):
        return str(value)
    if isinstance(value, float):
        return f"'{value!r}'::double"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    return "'" + str(value).replace("'", "''") + "'"


def parquet_scan(paths: Iterable[Path]) -> str:
    """A table function over exactly these files, whatever their folders are called."""
    files = literal([glob.escape(str(path)) for path in paths])
    return f"read_parquet({files}, hive_partitioning = false)"


def no_rows(columns: Mapping[str, str]) -> str:
    """A query with these column names and types, and no rows."""
    nulls = ", ".join(f"null::{kind} as {identifier(name)}" for name, kind in columns.items())
    return f"select {nulls} where false"


def with_tables(tables: Mapping[str, str], query: str) -> str:
    """The query, with each name standing for the SQL given for it."""
    if not tables:
        return query
    named = ",\n".join(f"{identifier(name)} as (\n{sql}\n)" for name, sql in tables.items())
    return f"with {named}\nselect * from (\n{query}\n)"
