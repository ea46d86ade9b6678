"""[inclusion]"""

from spliceql.settings.section import Section


class Inclusion(Section):
    pass
