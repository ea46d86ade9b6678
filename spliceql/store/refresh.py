"""Walks the graph, runs the tasks that are not done, and swaps the new state in."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from typing import Any

from spliceql.store.absence import Absence
from spliceql.store.catalog import publish
from spliceql.store.cleanup import clean
from spliceql.store.executor import Workers
from spliceql.store.graph import Node
from spliceql.store.planner import Planner, Work
from spliceql.store.state import Entry, State
from spliceql.store.tasks import run_task

ON_REQUEST = Absence(cause="it is built on request")
UNBUILT = Absence(cause="the last refresh was of other relations")


@dataclass
class Refreshed:
    """What a refresh did. Subclass it to watch one as it runs."""

    built: list[str] = field(default_factory=list)
    """Each task that ran: `relation`, or `relation (partition)`."""
    notes: list[str] = field(default_factory=list)
    changed: bool = False

    def waiting(self) -> None:
        """Another refresh holds the project."""

    def advanced(self, settled: int, total: int) -> None:
        """So many relations are settled."""

    def started(self, label: str) -> None:
        """A task was handed to a worker."""

    def finished(self, label: str, seconds: float, notes: list[str]) -> None:
        self.built.append(label)
        self.notes.extend(notes)


class Walk:
    """Settles each node as soon as all that it reads is settled."""

    def __init__(self, planner: Planner, old: State, named: Collection[str]) -> None:
        self.planner = planner
        graph = planner.graph
        self.wanted = graph.ancestors(named or graph.nodes)
        self.requested = set(old.entries) | set(named)
        for name in reversed(graph.nodes):
            node = graph.nodes[name]
            if name in named or (name in self.requested and name not in old.entries):
                self.requested.update(set(node.reads) - node.optional)
        self.waiting = {n.name: n for name, n in graph.nodes.items() if name in self.wanted}

    def ready(self) -> Iterator[Work]:
        """Settle what needs no work, and give the nodes that do."""
        state = self.planner.state
        for node in list(self.waiting.values()):
            if all(name in state.entries or name in state.absent for name in node.reads):
                del self.waiting[node.name]
                work = self.absence(node) or self.plan(node)
                if isinstance(work, Absence):
                    state.absent.update(dict.fromkeys(node.outputs, work))
                elif work and work.to_do:
                    yield work
                elif work:
                    self.planner.settle(work)

    def plan(self, node: Node) -> Work | Absence | None:
        return self.planner.plan(node)

    def absence(self, node: Node) -> Absence | None:
        directives = self.planner.graph.definitions[node.name].directives
        unasked = "on request" in directives and self.requested.isdisjoint(node.outputs)
        return self.planner.absence(node) or (ON_REQUEST if unasked else None)


def refresh(planner: Planner, named: Collection[str], pool: Workers, watcher: Refreshed) -> None:
    """Bring the named relations, or all, up to date. The caller holds the writer's lock."""
    store = planner.store
    old = State.read(store.state_file)
    walk = Walk(planner, old, named)
    _run(walk, pool, watcher)
    for file in planner.files.values():
        file.require_unchanged()
    state = _completed(planner, old, walk.wanted)
    watcher.changed = replace(state, packages=old.packages) != old
    state = replace(state, packages=_packages()) if watcher.changed else old
    publish(store, state)
    if not named and (watcher.changed or watcher.built or any(store.scratch.glob("*"))):
        clean(store, keep_records=store.remembered)


def _run(walk: Walk, pool: Workers, watcher: Refreshed) -> None:
    state = walk.planner.state
    queue: deque[tuple[Work, str]] = deque()
    running: dict[Future[dict[str, Any]], tuple[Work, str]] = {}
    while True:
        for work in walk.ready():
            queue.extend((work, key) for key in work.to_do)
        watcher.advanced(len(state.entries) + len(state.absent), len(walk.wanted))
        while queue and len(running) < pool.slots:
            work, key = queue.popleft()
            watcher.started(work.tasks[key].label)
            running[pool.executor.submit(run_task, work.tasks[key])] = work, key
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            work, key = running.pop(future)
            record = work.records[key] = future.result()
            watcher.finished(work.tasks[key].label, record["seconds"], record["notes"])
            if len(work.records) == len(work.tasks):
                walk.planner.settle(work)


def _completed(planner: Planner, old: State, wanted: set[str]) -> State:
    """The new state in the graph's order. What was not asked for stays as it was, if it can."""
    new = planner.state
    entries: dict[str, Entry] = {}
    absent: dict[str, Absence] = {}
    for name in planner.graph.nodes:
        entry = (new if name in wanted else old).entries.get(name)
        if entry and (entry.parts or all(read in entries for read in entry.reads)):
            entries[name] = entry
        else:
            absent[name] = (new if name in wanted else old).absent.get(name, UNBUILT)
    files = {
        (key, path): {"input": key, "path": path, "bytes": file.size, "checksum": file.checksum}
        for (key, path), file in planner.files.items()
    }
    if len(wanted) < len(planner.graph.nodes):
        files = {(file["input"], file["path"]): file for file in old.files} | files
    return replace(new, entries=entries, absent=absent, files=[files[k] for k in sorted(files)])


def _packages() -> dict[str, str]:
    """The versions of Python, of this package and of all that it always needs."""
    import platform
    from importlib import metadata

    own = __name__.partition(".")[0]
    needed = [
        re.split(r"[^\w-]", line)[0] for line in metadata.requires(own) or [] if ";" not in line
    ]
    return {"python": platform.python_version()} | {n: metadata.version(n) for n in [own, *needed]}
