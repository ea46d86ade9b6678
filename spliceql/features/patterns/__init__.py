"""Exhaustive search for the patterns that tell two sets apart (Sakai & Maruyama 2004)."""
