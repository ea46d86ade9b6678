"""Fits the effect model, and measures it: `python -m spliceql.models.effects.training DATA`."""
