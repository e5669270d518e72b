"""The formats that a document may come in, one module each."""
