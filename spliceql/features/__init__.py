"""Sequence kernels: alleles, MaxEnt, motifs, patterns and linkage."""
