"""A project's files on disk, and the only ways they are written."""

import fcntl
import hashlib
import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import platformdirs
import xxhash


def digest(*values: Any) -> str:
    """A fingerprint of anything that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, sort_keys=True).encode())


def file_digest(path: Path) -> str:
    """The XXH3-128 checksum of a file, as `xxhsum -H2` prints it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def settle(written: Path, target: Path) -> None:
    """Put a finished file in its place, so that even after a power cut it is whole or absent."""
    with written.open("rb") as file:
        os.fsync(file.fileno())
    target.parent.mkdir(parents=True, exist_ok=True)
    written.replace(target)


@dataclass(frozen=True)
class Store:
    """The folders of one project."""

    root: Path
    remembered: set[str] = field(default_factory=set, compare=False)
    """The records that this process has used: clean-up keeps these."""

    @property
    def folder(self) -> Path:
        return self.root / "store"

    @property
    def objects(self) -> Path:
        return self.folder / "objects"

    @property
    def records(self) -> Path:
        return self.folder / "records"

    @property
    def catalogs(self) -> Path:
        return self.folder / "catalogs"

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def state_file(self) -> Path:
        return self.folder / "state.json"

    @property
    def public_catalog(self) -> Path:
        return self.root / "splice.duckdb"

    @property
    def export_file(self) -> Path:
        """The state of an exported snapshot, whose catalog holds real tables."""
        return self.root / "export.json"

    def aside(self, suffix: str = "") -> Path:
        """An unused path for a file that is not finished yet."""
        self.scratch.mkdir(parents=True, exist_ok=True)
        return self.scratch / f"{uuid.uuid4().hex}{suffix}"

    def write(self, target: Path, text: str) -> None:
        written = self.aside()
        written.write_text(text, encoding="utf-8")
        settle(written, target)

    def keep(self, written: Path, relation: str) -> str:
        """Move a finished file among the immutable objects; its content gives its name."""
        name = f"{relation}/{file_digest(written)}{written.suffix}"
        settle(written, self.objects / name)
        return name

    def recall(self, key: str) -> Any:
        """What was recorded under a fingerprint, or None."""
        self.remembered.add(key)
        try:
            return json.loads((self.records / f"{key}.json").read_bytes())
        except FileNotFoundError:
            return None

    def record(self, key: str, value: Any) -> None:
        self.write(self.records / f"{key}.json", json.dumps(value))

    def memo(self, key: str, compute: Callable[[], Any]) -> Any:
        """The JSON value recorded under a fingerprint, computed the first time."""
        value = self.recall(key)
        if value is None:
            value = compute()
            with suppress(OSError):  # a folder that is read-only or full only costs time
                self.record(key, value)
        return value

    @contextmanager
    def writing(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One writer at a time. The system drops the lock when its holder dies."""
        with self._lock_file("writer.lock") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait()
                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextmanager
    def gate(self) -> Iterator[None]:
        """Held for a moment by whoever picks a state to read, swaps it in or deletes files."""
        if not os.access(self.folder, os.W_OK):
            yield
            return
        with self._lock_file("gate.lock") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def _lock_file(self, name: str) -> IO[str]:
        self.folder.mkdir(exist_ok=True)
        return (self.folder / name).open("a")


def user_cache() -> Store:
    """For records that every project shares, such as the parsed SQL that ships with spliceql."""
    return Store(platformdirs.user_cache_path("spliceql"))
