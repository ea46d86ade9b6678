"""[linkage]"""

from spliceql.settings.section import Section


class Linkage(Section):
    pass
