"""The blocks of features, one module each. `features/registry.py` lists them."""
