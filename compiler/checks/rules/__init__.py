"""The rules, in a file for each family. Each file has its `RULES` and their checks."""
