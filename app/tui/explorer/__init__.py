"""The explorer: one screen, and the parts that it is composed of."""
