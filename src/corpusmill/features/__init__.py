"""Raw features of documents, one module per block. Nothing here learns from the corpus."""
