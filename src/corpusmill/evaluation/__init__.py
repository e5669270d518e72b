"""Scores with their intervals, comparisons of models, and the table of predictions."""
