"""snapshots"""

from spliceql.project.base import ProjectBase


class Snapshots(ProjectBase):
    pass
