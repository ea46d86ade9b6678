"""[variants]"""

from spliceql.settings.section import Section


class Variants(Section):
    pass
