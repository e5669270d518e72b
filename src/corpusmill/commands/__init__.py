"""The subcommands of `corpusmill`, one module each."""
