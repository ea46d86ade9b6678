"""models"""

from spliceql.project.base import ProjectBase


class Modelling(ProjectBase):
    pass
