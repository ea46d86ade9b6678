"""Starts a project by writing its settings."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spliceql.errors import SpliceqlError
from spliceql.project import Project
from spliceql.project.base import SETTINGS_FILE

_HEADER = """\
# A spliceql project. Edit this file, then run `spliceql refresh`.
# Paths are relative to this file. `select * from provenance_settings` lists every setting.

"""


def init(
    directory: str | Path,
    *,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    **inputs: str | Path | Sequence[str | Path] | None,
) -> Project:
    """Write a new project's spliceql.toml. Nothing is read until the first refresh.

    The keywords are the keys of [inputs], each a file or the name of a download;
    `settings` holds any other sections.
    """
    import tomli_w

    from spliceql.settings import as_written, validate

    root = Path(directory).expanduser().absolute()
    target = root / SETTINGS_FILE
    if target.exists():
        raise SpliceqlError(f"{target} already exists. Edit it, or choose another folder.")
    for name in ("store", "splice.duckdb"):
        if (root / name).exists() and not (root / "store" / "writer.lock").exists():
            raise SpliceqlError(
                f"{root / name} already exists, and a project would overwrite it. "
                "Choose another folder."
            )
    given = {k: [v] if isinstance(v, str | Path) else list(v) for k, v in inputs.items() if v}
    validate({**(settings or {}), "inputs": as_written(given)}, "init")
    if given.get("junctions") == ["gtex"]:
        given.setdefault("attributes", ["gtex"])
    written = {
        key: [_locate(root, file) for name in names for file in _files(key, name)]
        for key, names in given.items()
    }
    root.mkdir(parents=True, exist_ok=True)
    text = tomli_w.dumps({"inputs": as_written(written), **(settings or {})})
    target.write_text(_HEADER + text, encoding="utf-8")
    return Project(root)


def _files(key: str, given: str | Path) -> list[str | Path]:
    """The file itself, or the downloaded files of the reference with that name."""
    from spliceql.etl.references import REFERENCES, cached_path, is_cached

    if Path(given).expanduser().is_file():
        return [given]
    serving = {name: known.urls[key] for name, known in REFERENCES.items() if key in known.urls}
    urls = serving.get(str(given).lower())
    if urls is None:
        names = f", or name a download: {', '.join(serving)}" if serving else ""
        raise SpliceqlError(f"The {key} file {given} does not exist. Check the path{names}.")
    if not all(map(is_cached, urls)):
        raise SpliceqlError(f"{given} is not in the cache yet. Run `spliceql download {given}`.")
    return [cached_path(url) for url in urls]


def _locate(root: Path, given: str | Path) -> str:
    """Relative for a file inside the project, else absolute, so that the folder can be moved."""
    path = Path(os.path.normpath(Path(given).expanduser().absolute()))
    root = Path(os.path.normpath(root))
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
