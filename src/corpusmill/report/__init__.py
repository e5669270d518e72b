"""The report, its figures and tables as files, and the summary for the terminal."""
