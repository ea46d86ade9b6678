"""A snapshot is a state kept by name. Its files are immutable, so nothing is copied."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from spliceql.errors import SpliceqlError, suggestion
from spliceql.store.layout import Store, file_digest
from spliceql.store.state import State


def snapshot_names(store: Store) -> list[str]:
    return sorted(path.stem for path in store.snapshots.glob("*.json"))


def snapshot_file(store: Store, name: str) -> Path:
    names = snapshot_names(store)
    if name not in names:
        raise SpliceqlError(
            f"There is no snapshot {name}.{suggestion(name, names)} "
            "`spliceql snapshot list` shows them."
        )
    return store.snapshots / f"{name}.json"


def create(store: Store, state: State, name: str) -> None:
    """Freeze a state. The caller holds the writer's lock, so clean-up cannot come between."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise SpliceqlError(
            f"{name!r} cannot name a snapshot. Use up to 100 letters, digits, _ . and -, "
            "starting with a letter or digit."
        )
    if name.lower() in map(str.lower, snapshot_names(store)):
        raise SpliceqlError(
            f"There is already a snapshot {name}, and snapshots never change. Choose another name."
        )
    if behind := state.left_behind():
        raise SpliceqlError(
            f"The last refresh was of some relations only, and left {behind[0]} as older inputs "
            "or settings made it, so a snapshot could not reproduce. Run `spliceql refresh` first."
        )
    frozen = replace(state, frozen=datetime.now(UTC).isoformat(timespec="seconds"))
    store.write(store.snapshots / f"{name}.json", frozen.dumps())


def damaged(store: Store, state: State) -> list[Path]:
    """The state's files that are missing, or whose bytes are no longer those that name them."""
    paths = [store.objects / name for name in sorted(state.objects())]
    return [path for path in paths if not path.is_file() or file_digest(path) != path.stem]
