"""Benchmarks. Each prints a table that stands in docs/benchmarks.md."""
