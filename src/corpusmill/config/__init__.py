"""The typed config, and how it is read and checked."""
