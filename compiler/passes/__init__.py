"""The passes, each a generator of steps."""
