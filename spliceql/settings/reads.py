"""[reads]"""

from spliceql.settings.section import Section


class Reads(Section):
    pass
