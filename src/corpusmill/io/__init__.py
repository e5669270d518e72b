"""Reading and writing files: formats, archives, tables, encodings and atomic writes."""
