"""Simulated studies with planted truth, for the demo, tests and benchmarks."""
