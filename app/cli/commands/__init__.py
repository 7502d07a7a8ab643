"""A file for each command, with its `EXAMPLES`, its `add_arguments` and its `run`."""
