"""The formats that a table may come in, each read as rows of text."""
