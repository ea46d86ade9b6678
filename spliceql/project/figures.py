"""figures"""

from spliceql.project.base import ProjectBase


class Figures(ProjectBase):
    pass
