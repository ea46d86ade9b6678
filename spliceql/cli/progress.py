"""Shows a refresh as it runs: bars on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from spliceql.cli.common import say
from spliceql.store.refresh import Refreshed

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class Lines(Refreshed):
    def waiting(self) -> None:
        say("Waiting for another refresh of this project to end.")

    def finished(self, label: str, seconds: float, notes: list[str]) -> None:
        super().finished(label, seconds, notes)
        say(f"built {label} in {seconds:.1f} s")
        for note in notes:
            say(f"  {note}")


class Bars(Lines):
    def __init__(self, progress: "Progress") -> None:
        super().__init__()
        self._progress = progress
        self._overall = progress.add_task("relations")
        self._running: dict[str, TaskID] = {}

    def advanced(self, settled: int, total: int) -> None:
        self._progress.update(self._overall, completed=settled, total=total)

    def started(self, label: str) -> None:
        self._running[label] = self._progress.add_task(f"  {label}", total=None)

    def finished(self, label: str, seconds: float, notes: list[str]) -> None:
        Refreshed.finished(self, label, seconds, notes)
        self._progress.remove_task(self._running.pop(label))
        for note in notes:
            say(f"{label}: {note}")


@contextmanager
def watching() -> Iterator[Refreshed]:
    """A watcher for `Project.refresh`, and a closing line once that has succeeded."""
    started = time.perf_counter()
    watcher: Refreshed
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            yield (watcher := Bars(progress))
    else:
        yield (watcher := Lines())
    if watcher.built or watcher.changed:
        say(f"Refreshed: {len(watcher.built)} tasks in {time.perf_counter() - started:.1f} s.")
    else:
        say("Nothing to rebuild: everything is up to date.")
