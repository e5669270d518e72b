"""The learners, one module for each family. `models/registry.py` lists them."""
