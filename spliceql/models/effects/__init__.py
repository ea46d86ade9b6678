"""The shipped model of what a variant does to an exon's inclusion. See docs/model-card.md."""

from spliceql.models.effects.model import REACH, WEIGHTS, EffectModel
from spliceql.models.effects.outcome import Effects

__all__ = ["REACH", "WEIGHTS", "EffectModel", "Effects"]
