"""DuckDB connections that show a state's relations."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spliceql.store.layout import Store
from spliceql.store.quoting import identifier, literal, parquet_scan
from spliceql.store.state import Entry

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


@dataclass(frozen=True)
class Resources:
    """What one connection may use. Past its memory, DuckDB spills to disk."""

    threads: int
    memory: int


def connect(resources: Resources | None = None, spill: str = "") -> "DuckDBPyConnection":
    """An empty database in memory, which never downloads an extension."""
    import duckdb

    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
        "temp_directory": spill,
    }
    if resources:
        config |= {"threads": resources.threads, "memory_limit": f"{resources.memory}B"}
    connection = duckdb.connect(config=config)
    connection.execute("set enable_progress_bar = false")
    return connection


def source_of(store: Store, entry: Entry, partition: tuple[str, str] | None = None) -> str:
    """The query behind a relation's name. Given (by, key), just that part if it is split so."""
    if not entry.parts:
        return entry.sql
    parts, condition = list(entry.parts.values()), ""
    if partition and entry.by == partition[0]:
        own = entry.parts.get(partition[1])
        parts, condition = ([own], "") if own else (parts[:1], " where false")
    return f"select * from {parquet_scan(store.objects / part.table for part in parts)}{condition}"


def with_settings(sql: str, settings: Mapping[str, Any]) -> str:
    """The SQL with each `setting('name')` as its value, which binds far faster than a lookup."""

    def value(call: re.Match[str]) -> str:
        return f"({literal(settings[call[1]])})" if call[1] in settings else call[0]

    return re.sub(r"\bsetting\('([\w.]+)'\)", value, sql)


def define_view(connection: "DuckDBPyConnection", name: str, sql: str) -> None:
    connection.execute(f"create view {identifier(name)} as {sql}")
