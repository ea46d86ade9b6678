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

    The keywords are the keys of [inputs]; `settings` holds any other sections.
    """
    import tomli_w

    from spliceql.settings import validate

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
    validate({**(settings or {}), "inputs": _single(given)}, "init")
    written = {key: [_locate(root, key, path) for path in paths] for key, paths in given.items()}
    root.mkdir(parents=True, exist_ok=True)
    text = tomli_w.dumps({"inputs": _single(written), **(settings or {})})
    target.write_text(_HEADER + text, encoding="utf-8")
    return Project(root)


def _single(inputs: Mapping[str, Sequence[str | Path]]) -> dict[str, str | list[str]]:
    return {k: str(v[0]) if len(v) == 1 else list(map(str, v)) for k, v in inputs.items()}


def _locate(root: Path, key: str, given: str | Path) -> str:
    """Relative for a file inside the project, else absolute, so that the folder can be moved."""
    path = Path(os.path.normpath(Path(given).expanduser().absolute()))
    if not path.is_file():
        raise SpliceqlError(f"The {key} file {given} does not exist. Check the path.")
    root = Path(os.path.normpath(root))
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
