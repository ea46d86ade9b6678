"""What `score` and `explain` run: the Scorer and the SQL of variant_effects, outside a refresh."""
