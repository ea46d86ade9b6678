"""Inclusion classifiers, the variant-effect model and their evaluation."""
