"""A state's own record, as tables that anyone can query."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from spliceql.store.quoting import identifier, literal, no_rows
from spliceql.store.state import FORMAT_VERSION, State


@dataclass(frozen=True)
class Record:
    comment: str
    columns: dict[str, tuple[str, str]]
    """Each column's type and comment."""
    rows: Callable[[State], Iterable[tuple[Any, ...]]]

    def query(self, state: State) -> str:
        types = {name: kind for name, (kind, _) in self.columns.items()}
        values = ", ".join(f"({', '.join(map(literal, row))})" for row in self.rows(state))
        if not values:
            return no_rows(types)
        casts = ", ".join(
            f"col{i}::{kind} as {identifier(name)}" for i, (name, kind) in enumerate(types.items())
        )
        return f"select {casts} from (values {values})"


def _relations(state: State) -> Iterable[tuple[Any, ...]]:
    for name, entry in state.entries.items():
        rows = sum(part.rows for part in entry.parts.values()) if entry.parts else None
        kind = "stored" if entry.parts else "view"
        yield name, kind, None, rows, entry.reads, entry.digest, entry.text
    for name, why in state.absent.items():
        yield name, "absent", str(why), None, None, None, None


PROVENANCE = {
    "provenance_relations": Record(
        "One row per relation: how it is kept and what it was made from.",
        {
            "relation": ("text", "the relation's name"),
            "kind": ("text", "stored, view or absent"),
            "reason": ("text", "why it is absent"),
            "rows": ("bigint", "how many rows are stored"),
            "reads": ("text[]", "the relations that it reads"),
            "fingerprint": ("text", "of the stored bytes, or of a view's SQL and settings"),
            "sql": ("text", "its SQL file"),
        },
        _relations,
    ),
    "provenance_inputs": Record(
        "One row per input file.",
        {
            "input": ("text", "the key of [inputs] that names the file or its sheet, or sql"),
            "path": ("text", "the path as written there"),
            "bytes": ("bigint", "the file's size"),
            "checksum": ("text", "its XXH3-128 checksum, as `xxhsum -H2` prints it"),
        },
        lambda state: (tuple(file.values()) for file in state.files),
    ),
    "provenance_settings": Record(
        "One row per setting, defaults and seeds included.",
        {"setting": ("text", "section.key"), "value": ("text", "its value, as JSON")},
        lambda state: ((name, json.dumps(value)) for name, value in state.settings.items()),
    ),
    "provenance_packages": Record(
        "One row per package in use at the last change, and one for the store's format.",
        {"package": ("text", "its name"), "version": ("text", "its version")},
        lambda state: [*state.packages.items(), ("store format", str(FORMAT_VERSION))],
    ),
    "provenance_notes": Record(
        "One row per thing that a reader or step had to say, such as a tally of what it dropped.",
        {"relation": ("text", "the relation being built"), "note": ("text", "what was said")},
        lambda state: ((name, note) for name, e in state.entries.items() for note in e.notes),
    ),
}
