"""A snapshot is a state kept by name. Its files are immutable, so nothing is copied."""

from pathlib import Path

from spliceql.errors import SpliceqlError, suggestion
from spliceql.store.layout import Store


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
