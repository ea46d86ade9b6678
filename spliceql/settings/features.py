"""[features]"""

from spliceql.settings.section import Section


class Features(Section):
    pass
