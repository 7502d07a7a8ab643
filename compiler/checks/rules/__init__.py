"""The rules, in a file for each family. A file lists its `RULES` and has one check."""
