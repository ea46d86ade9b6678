"""What a step or a command can reach: relations, input files and settings."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spliceql.store.database import Resources, connect, define_view, source_of
from spliceql.store.layout import Store
from spliceql.store.quoting import identifier, with_tables
from spliceql.store.state import State

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection, DuckDBPyRelation


@dataclass
class Job:
    """Small and picklable, so that it runs as well on another machine."""

    store: Store
    state: State
    resources: Resources
    settings: Mapping[str, Any] = field(default_factory=dict)
    """By `section.key`."""
    inputs: Mapping[str, list[Path]] = field(default_factory=dict)
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """An empty query for each optional relation that is absent."""
    tagged: Sequence[str] = ()
    by: str | None = None
    partition: Mapping[str, Any] = field(default_factory=dict)
    """This task's row of the step's `each`: `key`, and `path` as a Path if there is one."""
    catalog: Path | None = None
    """A catalog that already shows the state."""
    notes: list[str] = field(default_factory=list)
    attached: dict[str, Path] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._defined: set[str] = set()
        self._defining = threading.Lock()

    @property
    def threads(self) -> int:
        return self.resources.threads

    def path(self, key: str) -> Path:
        """The file of an input that has just one."""
        return self.inputs[key][0]

    def paths(self, key: str) -> list[Path]:
        """The files of an input; none if it is optional and not given."""
        return list(self.inputs[key])

    def has(self, relation: str) -> bool:
        return relation in self.state.entries

    def require(self, *relations: str) -> None:
        self.state.require(*relations)

    def sql(self, query: str, params: Any = None, **batches: Any) -> "DuckDBPyRelation":
        """A query over the relations, and over Arrow tables or DataFrames given by name.

        Each has a cursor of its own, so one result can stream while others are computed.
        """
        with self._defining:
            cursor = self.connection.cursor()
            if self.catalog:
                cursor.execute("use splice")
            else:
                self.prepare(query)
        for name, batch in batches.items():
            cursor.register(name, batch)
        return cursor.sql(query, params=params)

    def table(self, query: str, params: Any = None, **batches: Any) -> "pa.Table":
        """As `sql`, but the whole result in Arrow. Only `order by` fixes the order of rows."""
        return self.sql(query, params, **batches).to_arrow_table()

    def apply(self, queries: Sequence[str], select: str, **batches: Any) -> "pa.Table":
        """Run relation files on batches that take the place of the relations they are named for.

        `queries` are computed afresh, in the order given, and `select` picks the result from
        them. Every other relation keeps the project's rows.
        """
        tables = {name: f"select * from {identifier('given_' + name)}" for name in batches}
        tables |= {name: self.state.entries[name].sql for name in queries}
        given = {f"given_{name}": batch for name, batch in batches.items()}
        return self.table(with_tables(tables, select), **given)

    def note(self, text: str) -> None:
        """Tell the user something, such as a tally of what was dropped. It is kept in the state."""
        self.notes.append(text)

    def attach(self, relation: str, suffix: str = ".bin") -> Path:
        """Where to write a file that is stored with this task's rows of a relation."""
        self.attached[relation] = self.store.aside(suffix)
        return self.attached[relation]

    def attachments(self, relation: str) -> dict[str, Path]:
        """The files stored with a relation, by partition key ('' if it is not split)."""
        parts = self.state.entries[relation].parts
        return {k: self.store.objects / p.attachment for k, p in parts.items() if p.attachment}

    def attachment(self, relation: str) -> Path:
        """The file stored with a relation that is not split."""
        return self.attachments(relation)[""]

    @cached_property
    def connection(self) -> "DuckDBPyConnection":
        if self.catalog:
            from spliceql.store.catalog import attach

            return attach(self.catalog, self.resources)
        return connect(self.resources, str(self.store.aside()))

    def prepare(self, query: str) -> None:
        """Define what a query may name. Defining everything would double a small task's time."""
        words = set(re.findall(r"\w+", query.lower()))
        views = {name: sql for name, sql in self.stand_ins.items() if name in words}
        partition = (self.by, self.partition["key"]) if self.by else None
        for name, entry in self.state.closure(words - self._defined).items():
            views[name] = source_of(self.store, entry, partition)
        for name, sql in views.items():
            if name not in self._defined:
                self._define_macros(sql)
                define_view(self.connection, name, sql)
                self._defined.add(name)
        self._define_macros(query)

    def _define_macros(self, sql: str) -> None:
        for name in self.state.macros.keys() & re.findall(r"(\w+)\s*\(", sql.lower()):
            if f"{name}()" not in self._defined:
                self._defined.add(f"{name}()")
                self._define_macros(self.state.macros[name]["sql"])
                self.connection.execute(self.state.macros[name]["sql"])

    def __reduce__(self) -> tuple[type["Job"], tuple[Any, ...]]:
        """Without the connection, which the receiver opens for itself."""
        sent = replace(self, store=Store(self.store.root))
        return Job, tuple(getattr(sent, field.name) for field in fields(sent))
