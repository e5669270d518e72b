"""Looks for flaws in a study. docs/report.md gives the threshold of each check."""
