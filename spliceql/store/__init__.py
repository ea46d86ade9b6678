"""The relation graph, its fingerprints, Parquet files, catalog and snapshots. No biology."""
