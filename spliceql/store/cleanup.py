"""Deletes what no snapshot, current state or running reader needs."""

import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from spliceql.store import in_use
from spliceql.store.catalog import catalog_path
from spliceql.store.layout import Store
from spliceql.store.state import State


def clean(store: Store, keep_records: Collection[str] | None = None) -> int:
    """Returns the bytes freed. The caller holds the writer's lock."""
    with store.gate():
        kept = [store.state_file, *store.snapshots.glob("*.json")]
        texts = [path.read_text("utf-8") for path in kept if path.exists()]
        live = {catalog_path(store, text).stem for text in texts}
        catalogs = list(store.catalogs.glob("*"))
        live |= _being_read([path for path in catalogs if _identity(path) not in live])
        kept += [store.catalogs / f"{identity}.json" for identity in live]
        needed = {store.objects / name for path in kept for name in State.read(path).objects()}
        unneeded = [path for path in catalogs if _identity(path) not in live]
        unneeded += [path for path in store.objects.glob("*/*") if path not in needed]
        if keep_records is not None:
            unneeded += [path for path in store.records.glob("*") if path.stem not in keep_records]
        freed = sum(path.stat().st_size for path in unneeded)
        for path in unneeded:
            path.unlink()
        shutil.rmtree(store.scratch, ignore_errors=True)
    return freed


def _identity(path: Path) -> str:
    return path.name.partition(".")[0]


def _being_read(catalogs: list[Path]) -> set[str]:
    if not catalogs:
        return set()
    command = [sys.executable, "-I", "-S", in_use.__file__, *map(str, catalogs)]
    names = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return {_identity(Path(name)) for name in names}
