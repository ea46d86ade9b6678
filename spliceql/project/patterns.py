"""patterns"""

from spliceql.project.base import ProjectBase

__all__: list[str] = []


class PatternSearch(ProjectBase):
    pass
