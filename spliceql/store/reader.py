"""An open state. While one exists, clean-up leaves its files alone."""

import fcntl
import os
import re
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spliceql.errors import SpliceqlError, suggestion
from spliceql.store.catalog import (
    attach,
    build_catalog,
    catalog_path,
    link_public,
    lost_file,
    write_catalog,
)
from spliceql.store.database import Resources
from spliceql.store.layout import Store
from spliceql.store.provenance import PROVENANCE
from spliceql.store.state import State

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

# CREATE serves temporary tables and PIVOT; the read-only catalog refuses any other kind.
_READING = {
    "SELECT",
    "EXPLAIN",
    "CREATE",
    "MULTI",
    "TRANSACTION",
    "SET",
    "VARIABLE_SET",
    "CALL",
    "PRAGMA",
}


class Reader:
    def __init__(self, store: Store, state_file: Path, resources: Resources | None = None) -> None:
        self.resources = resources
        with store.gate():
            self.text = state_file.read_text("utf-8")
            self.state = State.loads(self.text, state_file)
            self.catalog = catalog_path(store, self.text)
            if state_file == store.export_file:
                self.catalog = store.public_catalog
            elif os.access(store.folder, os.W_OK):
                if not self.catalog.exists():
                    build_catalog(store, self.text, self.catalog)
                if state_file == store.state_file:
                    link_public(store, self.catalog)
            elif not self.catalog.exists():
                self._elsewhere = tempfile.TemporaryDirectory(prefix="spliceql-")
                self.catalog = Path(self._elsewhere.name) / "splice.duckdb"
                write_catalog(store, self.state, self.catalog)
            self._lease = os.open(self.catalog, os.O_RDONLY)
            fcntl.flock(self._lease, fcntl.LOCK_SH)
        weakref.finalize(self, os.close, self._lease)

    @cached_property
    def connection(self) -> "DuckDBPyConnection":
        connection = attach(self.catalog, self.resources)
        # A lazy result keeps its connection alive, so the connection holds a lease of its own.
        weakref.finalize(connection, os.close, os.dup(self._lease))
        return connection

    def sql(self, query: str, params: Any = None) -> "DuckDBPyRelation":
        """Run a read-only query; a name that is absent or misspelt gets its reason."""
        import duckdb

        try:
            for statement in self.connection.extract_statements(query):
                if statement.type.name not in _READING:
                    raise SpliceqlError(
                        f"Queries are read-only, and this is a {statement.type.name} statement. "
                        "Save a result with -o FILE, or keep a query as sql/NAME.sql."
                    )
            return self.connection.sql(_trimmed(query), params=params)
        except duckdb.Error as error:
            if missing := re.search(r"Table with name \"?(\w+)\"? does not exist", str(error)):
                self.require(missing[1].lower())
            raise SpliceqlError(lost_file(error) or str(error)) from error

    def require(self, name: str) -> None:
        known = [*self.state.entries, *self.state.absent, *PROVENANCE]
        if name not in known:
            raise SpliceqlError(
                f"There is no relation {name}.{suggestion(name, known)} "
                "`spliceql describe` lists them."
            )
        if name not in PROVENANCE:
            self.state.require(name)


def _trimmed(query: str) -> str:
    """Without closing semicolons and comments, after which DuckDB could not nest the query."""
    import duckdb

    text = query.encode()
    for start, kind in reversed(duckdb.tokenize(query)):
        if kind != duckdb.token_type.comment and text[start:].strip() != b";":
            break
        text = text[:start]
    return text.decode()
