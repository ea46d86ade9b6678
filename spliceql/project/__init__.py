"""The Python API. Every command of the command line is one call here."""

from pathlib import Path

from spliceql.project.describing import Describing
from spliceql.project.figures import Figures
from spliceql.project.models import Modelling
from spliceql.project.patterns import PatternSearch
from spliceql.project.scoring import Scoring
from spliceql.project.snapshots import Snapshots


class Project(Describing, Figures, Scoring, Modelling, PatternSearch, Snapshots):
    """A study in a folder: its settings, relations and snapshots."""


def open(directory: str | Path = ".", snapshot: str | None = None) -> Project:
    """The project in a folder, as last refreshed or as a snapshot froze it."""
    return Project(directory, snapshot)
