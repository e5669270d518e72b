"""Shares, means and regressions of the whole corpus, which hold however poor the model is.

Each is the figure that the predictions give, corrected by the errors that a random sample shows in
it (Egami and others, 2023; Angelopoulos and others, 2023). The predictions count by how well they
predict, so the result is no less precise than that from the labels alone.
"""
