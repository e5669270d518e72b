"""Applies a saved model to new documents."""
