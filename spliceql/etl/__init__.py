"""One reader per format: the only place that converts coordinates or contig names."""
