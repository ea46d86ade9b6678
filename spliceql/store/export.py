"""Writes a state as one folder that needs nothing else."""

import shutil
import tempfile
from pathlib import Path

from spliceql.errors import SpliceqlError
from spliceql.store.catalog import write_catalog
from spliceql.store.layout import Store
from spliceql.store.provenance import PROVENANCE
from spliceql.store.quoting import identifier, literal
from spliceql.store.reader import Reader

# Some views multiply exons, regions, groups and tissues into billions of rows.
LARGEST_VIEW = 20_000_000


def export(store: Store, reader: Reader, target: Path) -> list[str]:
    """Returns the views too large for a Parquet file of their own; the catalog has those too."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise SpliceqlError(f"{target} already exists. Export to a new or empty folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as aside:
        copy = Store(Path(aside) / "export")
        copy.root.mkdir()
        write_catalog(store, reader.state, copy.public_catalog, reader.resources, tables=True)
        too_large = [
            name
            for name in [*reader.state.entries, *PROVENANCE]
            if not _write_parquet(reader, name, copy.root / f"{name}.parquet")
        ]
        for entry in reader.state.entries.values():
            for name in filter(None, (part.attachment for part in entry.parts.values())):
                (copy.objects / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(store.objects / name, copy.objects / name)
        copy.export_file.write_text(reader.text, encoding="utf-8")
        copy.root.replace(target)
    return too_large


def _write_parquet(reader: Reader, name: str, path: Path) -> bool:
    entry = reader.state.entries.get(name)
    limit = f"limit {LARGEST_VIEW + 1}" if entry and not entry.parts else ""
    [(rows,)] = reader.connection.execute(
        f"copy (from {identifier(name)} {limit}) to {literal(path)} (compression zstd)"
    ).fetchall()
    if limit and rows > LARGEST_VIEW:
        path.unlink()
    return path.exists()
