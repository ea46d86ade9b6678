"""[models]"""

from spliceql.settings.section import Section


class Models(Section):
    pass
