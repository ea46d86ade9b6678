"""Classifiers of high against low inclusion. Matrices have a row per feature, a column per exon."""
