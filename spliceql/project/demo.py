"""A small simulated study, built end to end."""

from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import SpliceqlError
from spliceql.project import Project
from spliceql.project.base import SETTINGS_FILE
from spliceql.project.figures import SIMULATED
from spliceql.project.setup import init

if TYPE_CHECKING:
    from spliceql.store.refresh import Refreshed

__all__ = ["demo"]


def demo(directory: str | Path = "demo", watcher: "Refreshed | None" = None) -> Project:
    """Simulate a study with planted truth and refresh it. An earlier demo is reused."""
    from spliceql.simulate.study import Design, write_study

    root = Path(directory).expanduser()
    if root.exists() and any(root.iterdir()) and not (root / SIMULATED / "README").exists():
        raise SpliceqlError(f"{root} holds other files. Give the demo a new or empty folder.")
    if not (root / SETTINGS_FILE).exists():
        (root / SIMULATED).mkdir(parents=True, exist_ok=True)
        (root / SIMULATED / "README").write_text(
            "All data here is simulated by `spliceql demo`; true_*.tsv hold what was planted.\n"
        )
        init(root, settings=None, **write_study(root / SIMULATED, Design()))
    project = Project(root)
    project.refresh(watcher=watcher)
    return project
