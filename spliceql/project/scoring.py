"""scoring"""

from spliceql.project.base import ProjectBase


class Scoring(ProjectBase):
    pass
