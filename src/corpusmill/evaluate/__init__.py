"""Scores the models, says what they learned, and looks for flaws in the study."""
