"""Checks a finished study for flaws."""
