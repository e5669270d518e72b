"""The coding page: one file in which a coder labels a round, with no server and no network."""
