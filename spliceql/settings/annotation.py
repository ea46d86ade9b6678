"""[annotation]"""

from spliceql.settings.section import Section


class Annotation(Section):
    pass
