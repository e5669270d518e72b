"""Stacking: a model for each block, and the model that combines them."""
