"""Documents and label sheets, from files to typed values."""
