"""What every part of a project needs: refresh, status, and queries on one state."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spliceql.errors import SpliceqlError
from spliceql.store.database import Resources
from spliceql.store.layout import Store
from spliceql.store.reader import Reader
from spliceql.store.state import State

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyRelation

    from spliceql.store.job import Job
    from spliceql.store.planner import Planner
    from spliceql.store.refresh import Refreshed
    from spliceql.store.status import Status

SETTINGS_FILE = "spliceql.toml"
DEFAULT_MEMORY_PER_JOB = 2 << 30


def cores() -> int:
    """How many cores this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def resources(jobs: int | None = None, memory: str | None = None) -> Resources:
    """Each of `jobs` tasks may use every core, and its share of the memory."""
    jobs = cores() if jobs is None else jobs
    if jobs < 1:
        raise SpliceqlError(f"jobs is {jobs}, but must be at least 1.")
    if memory is None:
        return Resources(jobs, DEFAULT_MEMORY_PER_JOB)
    size = re.fullmatch(r"(\d+\.?\d*) *([KMGT])(I?)B?", memory.strip().upper())
    if not size:
        raise SpliceqlError(f"memory is {memory!r}, which is not a size. Write it as 4GB or 500MB.")
    total = float(size[1]) * (1024 if size[3] else 1000) ** ("KMGT".index(size[2]) + 1)
    return Resources(jobs, int(total / jobs))


class ProjectBase:
    def __init__(self, directory: str | Path = ".", snapshot: str | None = None) -> None:
        self.path = Path(directory).expanduser().resolve()
        self._store = Store(self.path)
        self._exported = self._store.export_file.is_file()
        if not (self._exported or (self.path / SETTINGS_FILE).is_file()):
            raise SpliceqlError(
                f"{self.path} is not a project: it has no {SETTINGS_FILE}. Name one with -C DIR, "
                "start one with `spliceql init`, or try `spliceql demo`."
            )
        if "?" in str(self.path) and not self._exported:
            raise SpliceqlError(
                f"{self.path} has ? in its path, where DuckDB cannot write a database. "
                "Rename that folder."
            )
        self.snapshot_name = snapshot
        self._readers: dict[str | None, tuple[Any, Reader]] = {}

    def __repr__(self) -> str:
        frozen = f", snapshot={self.snapshot_name!r}" if self.snapshot_name else ""
        return f"spliceql.open({str(self.path)!r}{frozen})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the states read so far, so that clean-up may remove outdated files."""
        self._readers.clear()

    def refresh(
        self,
        *relations: str,
        jobs: int | None = None,
        memory: str | None = None,
        scheduler: str | None = None,
        watcher: "Refreshed | None" = None,
    ) -> "Refreshed":
        """Rebuild what is stale: everything, or these relations and what they need."""
        from spliceql.store.executor import workers
        from spliceql.store.refresh import Refreshed, refresh

        self._require_live()
        self.close()
        result = watcher or Refreshed()
        allowed = resources(jobs, memory)
        with workers(allowed.threads, scheduler) as pool, self._writing(result.waiting):
            refresh(self._planner(allowed), [name.lower() for name in relations], pool, result)
        return result

    def status(self) -> "pd.DataFrame":
        """One row per relation: fresh, stale or absent, and why."""
        import pandas as pd

        return pd.DataFrame(self._status()).astype({"rows": "Int64"})

    def sql(
        self, query: str, params: Any = None, *, snapshot: str | None = None
    ) -> "DuckDBPyRelation":
        """A read-only query. Take the result with `.df()`, `.arrow()` or `.fetchall()`."""
        return self._reader(snapshot).sql(query, params)

    def _status(self) -> "list[Status]":
        from spliceql.store.status import status

        return status(self._planner(resources()))

    def _planner(self, allowed: Resources) -> "Planner":
        from spliceql.pipeline import SQL_FOLDER, STEPS
        from spliceql.settings import read_settings
        from spliceql.store.graph import Graph
        from spliceql.store.planner import Planner

        self._require_live()
        settings = read_settings(self.path / SETTINGS_FILE)
        store = Store(self.path)
        graph = Graph(store, SQL_FOLDER, STEPS)
        return Planner(store, graph, settings.inputs, settings.values, allowed)

    def _input_files(self) -> list[Path]:
        """The files named at the last refresh: under [inputs], in the sample sheet or in SQL."""
        state = State.read(self._store.state_file)
        named = [(key, path) for key, paths in state.inputs.items() for path in paths]
        files = {pair: self.path / Path(pair[1]).expanduser() for pair in named}
        folders = {key: file.parent for (key, _), file in files.items()}
        for key, path in ((file["input"], file["path"]) for file in state.files):
            files.setdefault((key, path), folders.get(key, self.path) / Path(path).expanduser())
        return [*files.values()]

    def _require_live(self) -> None:
        if self.snapshot_name or self._exported:
            raise SpliceqlError(
                f"{self.snapshot_name or self.path} is a snapshot, which can only be read. "
                "Use the project itself for this."
            )

    @contextmanager
    def _writing(self, on_wait: Any = lambda: None) -> Iterator[None]:
        try:
            with self._store.writing(on_wait):
                yield
        except OSError as error:
            raise SpliceqlError(
                f"{error.filename or self.path}: {error.strerror or error}. The project is as it "
                "was, and finished work is kept. Mend that, then run the command again."
            ) from error

    def _reader(self, snapshot: str | None = None) -> Reader:
        """The newest state, or a snapshot's. Results from an earlier one stay readable."""
        from spliceql.store.snapshots import snapshot_file

        name = snapshot or self.snapshot_name
        current = self._store.export_file if self._exported else self._store.state_file
        file = snapshot_file(self._store, name) if name else current
        if not file.exists():
            raise SpliceqlError(f"{self.path} has not been built yet. Run `spliceql refresh`.")
        found = file.stat()
        stamp = found.st_ino, found.st_mtime_ns
        if name not in self._readers or self._readers[name][0] != stamp:
            self._readers[name] = stamp, Reader(self._store, file)
        return self._readers[name][1]

    def _job(self, snapshot: str | None = None, jobs: int | None = None) -> "Job":
        """What a step would get, but over every relation and with the settings behind them."""
        from spliceql.settings import validate
        from spliceql.store.job import Job

        reader = self._reader(snapshot)
        settings = validate({}, "defaults").values | reader.state.settings
        return Job(self._store, reader.state, resources(jobs), settings, catalog=reader.catalog)
