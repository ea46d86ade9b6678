"""The shipped model of what a variant does to an exon's inclusion. See docs/model-card.md."""

from spliceql.features.exon_words import REACH
from spliceql.models.effects.model import EffectModel
from spliceql.models.effects.outcome import Effects

__all__ = ["REACH", "EffectModel", "Effects"]
