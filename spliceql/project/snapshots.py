"""Snapshots: freeze, list, compare, verify, export and delete."""

import tempfile
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Self

from spliceql.errors import SpliceqlError
from spliceql.project.base import DEFAULT_MEMORY_PER_JOB, SETTINGS_FILE, ProjectBase
from spliceql.store import snapshots
from spliceql.store.database import Resources
from spliceql.store.reader import Reader
from spliceql.store.state import State

if TYPE_CHECKING:
    import pandas as pd

    from spliceql.store.diff import Difference
    from spliceql.store.refresh import Refreshed


class Snapshots(ProjectBase):
    def snapshot(self, name: str) -> Self:
        """Freeze every relation and model as last refreshed. Returns the snapshot, opened."""
        self._require_live()
        with self._writing():
            snapshots.create(self._store, self._reader().state, name)
        return type(self)(self.path, name)

    def snapshots(self) -> "pd.DataFrame":
        """One row per snapshot, oldest first. Bytes that several share count for each."""
        import pandas as pd

        rows = []
        for name in snapshots.snapshot_names(self._store):
            state = State.read(snapshots.snapshot_file(self._store, name))
            paths = [self._store.objects / name for name in state.objects()]
            size = sum(path.stat().st_size for path in paths if path.exists())
            rows.append((name, state.frozen, len(state.entries), size, state.packages["spliceql"]))
        columns = ["snapshot", "created", "relations", "bytes", "spliceql"]
        return pd.DataFrame(sorted(rows, key=lambda row: row[1]), columns=columns)

    def diff(self, old: str, new: str | None = None) -> "pd.DataFrame":
        """What differs from one snapshot to another, or to the current state."""
        from spliceql.store.diff import differences

        return _frame(differences(self._reader(old), self._reader(new)))

    def verify(
        self, name: str | None = None, *, rebuild: bool = False, watcher: "Refreshed | None" = None
    ) -> int:
        """Check the stored bytes of a snapshot or of the current state, and count the files.

        With `rebuild`, also build it again from its inputs and compare every row. A fault raises.
        """
        if self._exported:
            self._require_live()
        name = name or self.snapshot_name
        file = snapshots.snapshot_file(self._store, name) if name else self._store.state_file
        state = State.read(file) if file.exists() else self._reader().state
        if damaged := snapshots.damaged(self._store, state):
            raise SpliceqlError(
                f"{len(damaged)} of {len(state.objects())} stored files are missing or damaged: "
                f"{', '.join(map(str, damaged[:5]))}. Restore them from a copy, or delete them "
                "and refresh with the same inputs and settings."
            )
        if rebuild:
            self._rebuild(name, state, watcher)
        return len(state.objects())

    def export(self, name: str, directory: str | Path) -> list[str]:
        """Write a snapshot as a portable folder: a Parquet file per relation, and a catalog.

        Returns the views that are too large for Parquet files and are only in the catalog.
        """
        from spliceql.store.export import export

        # Left to itself, DuckDB would take most of the machine's memory for a large study.
        allowed = Resources(threads=2, memory=2 * DEFAULT_MEMORY_PER_JOB)
        reader = Reader(self._store, snapshots.snapshot_file(self._store, name), allowed)
        return export(self._store, reader, Path(directory).expanduser().absolute())

    def delete_snapshot(self, name: str) -> int:
        """Forget a snapshot. Returns the bytes freed: those that nothing else needs."""
        self._require_live()
        with self._writing():
            snapshots.snapshot_file(self._store, name).unlink()
        self._readers.pop(name, None)
        return self.clean()

    def clean(self) -> int:
        """Delete what no snapshot, current state or running reader needs. Returns the bytes freed.

        A full refresh that changes anything does this too.
        """
        from spliceql.store.cleanup import clean

        self._require_live()
        with self._writing():
            return clean(self._store)

    def _rebuild(self, name: str | None, state: State, watcher: "Refreshed | None") -> None:
        from spliceql.pipeline import SQL_FOLDER
        from spliceql.store.definitions import parse_definition
        from spliceql.store.diff import differences

        # Beside the store, because a temporary folder is seldom as large as a study.
        with tempfile.TemporaryDirectory(prefix=".rebuild-", dir=self.path) as folder:
            root = Path(folder)
            (root / SETTINGS_FILE).write_text(self._settings_of(state), encoding="utf-8")
            (root / "sql").mkdir()
            shipped = {path.stem for path in SQL_FOLDER.glob("*/*.sql")}
            for own in state.entries.keys() - shipped:
                definition = parse_definition(self._store, own, state.entries[own].text, own)
                (root / "sql" / f"{own}.sql").write_text(definition.anchored(self.path), "utf-8")
            again = type(self)(root)
            again.refresh(*state.entries, watcher=watcher)
            found = list(differences(self._reader(name), again._reader()))
            now = {file["checksum"] for file in again._reader().state.files}
        changed = [file["path"] for file in state.files if file["checksum"] not in now]
        unequal = [d.name for d in found if d.kind == "relation" and d.before]
        upgrades = [f"{d.name} {d.before} is now {d.after}" for d in found if d.kind == "package"]
        if changed or unequal:
            causes = [f"{path} has changed" for path in changed] + upgrades
            raise SpliceqlError(
                f"{name or 'The current state'} does not reproduce: "
                f"{len(unequal)} relations differ ({', '.join(unequal[:8])}). "
                f"{'; '.join(causes) or 'Its inputs and packages are the same'}. The stored rows "
                "are intact; restore the inputs and package versions that it records."
            )

    def _settings_of(self, state: State) -> str:
        import tomli_w

        from spliceql.settings import as_written

        inputs = {
            key: [self.path / Path(path).expanduser() for path in paths]
            for key, paths in state.inputs.items()
        }
        sections: dict[str, dict[str, object]] = {"inputs": dict(as_written(inputs))}
        for setting, value in state.settings.items():
            section, key = setting.split(".")
            if value is not None:
                sections.setdefault(section, {})[key] = value
        return tomli_w.dumps(sections)


def _frame(found: "Iterable[Difference]") -> "pd.DataFrame":
    import pandas as pd

    from spliceql.store.diff import Difference

    columns = [field.name for field in fields(Difference)]
    frame = pd.DataFrame(list(found), columns=columns)
    return frame.astype({"rows_removed": "Int64", "rows_added": "Int64"})
