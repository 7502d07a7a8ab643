"""Findings: a file for each family, all run by `run.check`."""
