"""A study's whole config. It lies above the blocks, since each brings its own section."""
