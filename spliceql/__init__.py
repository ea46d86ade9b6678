"""A splicing study as one SQL database. `spliceql.open(DIR)` gives a project."""

from spliceql.errors import SpliceqlError as SpliceqlError
from spliceql.project import Project as Project
from spliceql.project import open as open
from spliceql.project.demo import *  # noqa: F403
from spliceql.project.downloads import *  # noqa: F403
from spliceql.project.patterns import *  # noqa: F403
from spliceql.project.sequences import *  # noqa: F403
from spliceql.project.setup import init as init
from spliceql.project.sites import *  # noqa: F403
