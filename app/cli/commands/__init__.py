"""Each command is a module here, which provides `EXAMPLES`, `add_arguments` and `run`."""
