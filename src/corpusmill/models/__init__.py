"""Fits, tunes and saves models. A fitted model is plain arrays."""
