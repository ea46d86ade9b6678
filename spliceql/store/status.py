"""Which relations are fresh, stale or absent, and why. Nothing is built."""

from dataclasses import dataclass

from spliceql.errors import SpliceqlError
from spliceql.store.absence import Absence
from spliceql.store.graph import Node
from spliceql.store.planner import Planner, Work
from spliceql.store.refresh import Walk
from spliceql.store.state import State


@dataclass(frozen=True)
class Status:
    relation: str
    status: str
    reason: str
    rows: int | None
    notes: str


class _Survey(Walk):
    """Goes on past a node that cannot be planned, as when its file is gone."""

    def __init__(self, planner: Planner, old: State) -> None:
        super().__init__(planner, old, ())
        self.faults: dict[str, str] = {}

    def plan(self, node: Node) -> Work | Absence | None:
        try:
            return super().plan(node)
        except SpliceqlError as error:
            self.faults |= dict.fromkeys(node.outputs, str(error))
            return None


def status(planner: Planner) -> list[Status]:
    old, new = State.read(planner.store.state_file), planner.state
    walk = _Survey(planner, old)
    unfinished = {name: work for work in walk.ready() for name in work.node.outputs}
    found: dict[str, Status] = {}
    for name, node in planner.graph.nodes.items():
        before = old.entries.get(name)
        behind = [read for read in node.reads if read in found and found[read].status == "stale"]
        planned = unfinished.get(name) or new.entries.get(name)
        if not planned and name not in new.absent and (why := walk.absence(node)):
            new.absent[name] = why
        if name in new.absent:
            state, reason = "stale" if before else "absent", str(new.absent[name])
        elif name in walk.faults:
            state, reason = "stale", walk.faults[name]
        elif before is None:
            state, reason = "stale", "not built yet"
        elif planned and (changes := _changes(before.basis, planned.basis)):
            state, reason = "stale", changes
        elif name in unfinished:
            state, reason = "stale", "its files are missing"
        elif behind:
            state, reason = "stale", f"it reads {behind[0]}, which is stale"
        else:
            state, reason = "fresh", ""
        rows = sum(part.rows for part in before.parts.values()) if before and before.parts else None
        found[name] = Status(name, state, reason, rows, " ".join(before.notes) if before else "")
    return list(found.values())


def _changes(before: dict[str, str], now: dict[str, str]) -> str:
    labels = [label for label in now | before if before.get(label) != now.get(label)]
    named = [label for label in labels if label != "recipe"] or labels
    more = f" and {len(named) - 3} more" if len(named) > 3 else ""
    return f"{', '.join(named[:3])}{more} changed" if named else ""
