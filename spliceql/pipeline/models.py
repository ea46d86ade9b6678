"""models"""

from spliceql.store.step import Step

STEPS: list[Step] = []
