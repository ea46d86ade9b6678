"""[patterns]"""

from spliceql.settings.section import Section


class Patterns(Section):
    pass
