"""The catalog: a DuckDB file of views, macros and comments over one state's Parquet files.

Views hold absolute paths, so a catalog belongs to a state in a folder. It is made again when the
project is found elsewhere. `splice.duckdb` is a copy of the current one, swapped in by rename.
"""

import contextlib
import os
import re
import shutil
import tempfile
import uuid
from collections import ChainMap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import SpliceqlError
from spliceql.store.database import Resources, connect, define_view, source_of
from spliceql.store.layout import Store, digest, settle
from spliceql.store.provenance import PROVENANCE
from spliceql.store.quoting import identifier, literal
from spliceql.store.state import State

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

OLDEST_CLIENT = "v1.4.0"
# DuckDB 2 stores `if` as a function call, which older clients know only as syntax.
_IF = 'create macro "if"(test, yes, no) as case when test then yes else no end'


def catalog_path(store: Store, text: str) -> Path:
    return store.catalogs / f"{digest(text, str(store.root))}.duckdb"


def attach(path: Path, resources: Resources | None = None) -> "DuckDBPyConnection":
    """A read-only connection. `duckdb.connect(path)` would share one cached instance per path."""
    spill = Path(tempfile.gettempdir()) / f"spliceql-{uuid.uuid4().hex}"
    connection = connect(resources, str(spill))
    connection.execute(f"attach {literal(path)} as splice (read_only); use splice")
    return connection


def publish(store: Store, state: State) -> None:
    """Make a state the current one. Its catalog is built first, which proves every view."""
    text = state.dumps()
    path = catalog_path(store, text)
    if not path.exists():
        build_catalog(store, text, path)
    with store.gate():
        if not store.state_file.exists() or store.state_file.read_text("utf-8") != text:
            store.write(store.state_file, text)
        link_public(store, path)


def build_catalog(store: Store, text: str, path: Path) -> None:
    written = store.aside(".duckdb")
    write_catalog(store, State.loads(text, store.state_file), written)
    store.write(path.with_suffix(".json"), text)
    settle(written, path)


def link_public(store: Store, path: Path) -> None:
    """Make `splice.duckdb` a copy of this catalog, unless it is one."""
    public = store.public_catalog
    if public.exists() and _signature(public) == _signature(path):
        return
    written = store.aside(".duckdb")
    shutil.copy2(path, written)
    # A second name outlives the next swap, so clean-up can see who still has the file open.
    with contextlib.suppress(OSError):
        os.link(written, path.with_suffix(f".{written.stem}.public"))
    settle(written, public)


def _signature(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def write_catalog(
    store: Store,
    state: State,
    path: Path,
    resources: Resources | None = None,
    *,
    tables: bool = False,
) -> None:
    """With `tables`, stored relations are copied in, and the file needs nothing beside it."""
    import duckdb

    try:
        with connect(resources, str(path.with_suffix(".spill"))) as connection:
            _fill(connection, store, state, path, tables)
    except duckdb.Error as error:
        raise SpliceqlError(f"The catalog could not be written: {error}") from error


def _fill(
    connection: "DuckDBPyConnection", store: Store, state: State, path: Path, tables: bool
) -> None:
    import duckdb

    connection.execute(
        f"attach {literal(path)} as splice (storage_version {literal(OLDEST_CLIENT)}); "
        "use splice; begin"
    )
    connection.execute(_IF)
    settings = literal(state.settings)
    connection.execute(f"create macro setting(name) as struct_extract({settings}, name)")
    for name, macro in state.macros.items():
        connection.execute(macro["sql"])
        connection.execute(f"comment on macro {name} is {literal(macro['comment'])}")
    said: dict[str, dict[str, str]] = {}
    for name, entry in state.entries.items():
        kind = "table" if tables and entry.parts else "view"
        try:
            connection.execute(f"create {kind} {identifier(name)} as {source_of(store, entry)}")
            columns = connection.sql(f"from {identifier(name)}").columns
        except duckdb.Error as error:
            fault = lost_file(error) or f"{name}.sql does not run: {error}"
            raise SpliceqlError(fault) from error
        inherited = [state.glossary, *(said.get(read, {}) for read in entry.reads)]
        said[name] = column_comments(columns, entry.comments, inherited, entry.other_columns)
        _comment(connection, kind, name, entry.comment or f"From sql/{name}.sql.", said[name])
    for name, record in PROVENANCE.items():
        define_view(connection, name, record.query(state))
        comments = {column: comment for column, (_, comment) in record.columns.items()}
        _comment(connection, "view", name, record.comment, comments)
    connection.execute("commit; use memory; detach splice")


def lost_file(error: Exception) -> str:
    """What to say if a query failed on a stored file; else nothing."""
    found = re.search(r"store/objects/\w+/\w+\.parquet", str(error).partition("\n")[0])
    advice = "Restore it from a copy, or delete it and refresh with the same inputs and settings."
    return f"The project's file {found[0]} is missing or damaged. {advice}" if found else ""


def column_comments(
    columns: Iterable[str], own: dict[str, str], inherited: list[dict[str, str]], other: str
) -> dict[str, str]:
    """A column's own comment, else the first that it inherits, else the one for other columns."""
    known = ChainMap(own, *inherited)
    return {column: said for column in columns if (said := known.get(column, other))}


def _comment(
    connection: "DuckDBPyConnection", kind: str, name: str, comment: str, columns: dict[str, str]
) -> None:
    target = identifier(name)
    statements = [f"comment on {kind} {target} is {literal(comment)}"] + [
        f"comment on column {target}.{identifier(column)} is {literal(text)}"
        for column, text in columns.items()
    ]
    connection.execute("; ".join(statements))
