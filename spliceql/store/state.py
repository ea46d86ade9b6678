"""A state: every relation's SQL or files, complete in itself. A snapshot is one, kept by name."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spliceql.errors import Absent, SpliceqlError
from spliceql.store.absence import Absence
from spliceql.store.layout import digest

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Part:
    """One task's rows of a stored relation."""

    table: str
    rows: int
    attachment: str | None = None
    """A file that goes with the rows and suits no table, such as a genome's bases."""

    @property
    def objects(self) -> list[str]:
        return [self.table, *filter(None, [self.attachment])]


@dataclass(frozen=True)
class Entry:
    """One relation as built: stored if it has parts, else a view."""

    comment: str
    comments: dict[str, str]
    other_columns: str
    key: list[str]
    internal: bool
    text: str
    """Its SQL file, as written."""
    sql: str
    """Its query, ready to run; empty where a step wrote the rows."""
    reads: list[str]
    recipe: str
    """The fingerprint of its definition, with the macros and settings in that."""
    basis: dict[str, str] = field(default_factory=dict)
    """Everything it was built from, by label, so that a change can be named."""
    by: str | None = None
    parts: dict[str, Part] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def digest(self) -> str:
        """Stored rows are known by their content, a view by its recipe."""
        stored = {key: part.objects for key, part in self.parts.items()}
        return digest(stored) if stored else self.recipe


@dataclass(frozen=True)
class State:
    entries: dict[str, Entry] = field(default_factory=dict)
    """Each comes after those that it reads."""
    absent: dict[str, Absence] = field(default_factory=dict)
    macros: dict[str, dict[str, str]] = field(default_factory=dict)
    glossary: dict[str, str] = field(default_factory=dict)
    """Comments for the columns that many relations share."""
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, list[str]] = field(default_factory=dict)
    """The paths under [inputs], as written."""
    files: list[dict[str, Any]] = field(default_factory=list)
    """Every file that was read, with its size and checksum."""
    packages: dict[str, str] = field(default_factory=dict)
    frozen: str = ""
    """When it became a snapshot."""

    def closure(self, names: Iterable[str]) -> dict[str, Entry]:
        """What a query on these relations touches: the views, down to stored relations."""
        wanted = set(names)
        for name, entry in reversed(self.entries.items()):
            if name in wanted and not entry.parts:
                wanted.update(entry.reads)
        return {name: entry for name, entry in self.entries.items() if name in wanted}

    def objects(self) -> set[str]:
        parts = (part for entry in self.entries.values() for part in entry.parts.values())
        return {name for part in parts for name in part.objects}

    def left_behind(self) -> list[str]:
        """Relations made from other inputs, settings or rows than this state records.

        Only a refresh of some relations leaves any.
        """
        checksums = {(file["input"], file["path"]): file["checksum"] for file in self.files}
        now = {f"relation {name}": entry.digest for name, entry in self.entries.items()}
        now |= {f"setting {name}": json.dumps(value) for name, value in self.settings.items()}
        for key, paths in self.inputs.items():
            now[f"input {key}"] = digest([checksums.get((key, path)) for path in paths])
        return [
            name
            for name, entry in self.entries.items()
            if any(
                now.get(label, digest([])) != value
                for label, value in entry.basis.items()
                if label.startswith(("relation ", "setting ", "input "))
            )
        ]

    def require(self, *names: str) -> None:
        """Stop, with what would bring it, if one of these relations is not there."""
        for name in names:
            if name not in self.entries:
                why = self.absent.get(name, Absence(cause="no refresh has built it"))
                add = "Add it to spliceql.toml, then run" if why.inputs else "Run"
                target = "" if why.inputs else f" {name}"
                raise Absent(f"{name} is absent: {why}. {add} `spliceql refresh{target}`.")

    def dumps(self) -> str:
        def fields_of(value: Any) -> dict[str, Any]:
            return {name: getattr(value, name) for name in value.__dataclass_fields__}

        return json.dumps({"format": FORMAT_VERSION, **fields_of(self)}, default=fields_of)

    @classmethod
    def loads(cls, text: str, origin: Path) -> Self:
        try:
            stored = json.loads(text)
            version = int(stored.pop("format"))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SpliceqlError(
                f"{origin} is damaged ({error}). Restore it from a copy, or delete it and refresh."
            ) from error
        if version > FORMAT_VERSION:
            raise SpliceqlError(
                f"{origin} has format version {version}, and this spliceql reads up to "
                f"{FORMAT_VERSION}. Upgrade spliceql; nothing was changed."
            )
        entries = {
            name: Entry(**entry | {"parts": {k: Part(**p) for k, p in entry["parts"].items()}})
            for name, entry in stored["entries"].items()
        }
        absent = {name: Absence(**why) for name, why in stored["absent"].items()}
        return cls(**stored | {"entries": entries, "absent": absent})

    @classmethod
    def read(cls, path: Path) -> Self:
        """The state in a file; an empty one before the first refresh."""
        return cls.loads(path.read_text("utf-8"), path) if path.exists() else cls()
