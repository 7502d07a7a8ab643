"""Finds the version of the installed package."""


def version() -> str:
    from importlib import metadata  # This module is slow to import, and seldom needed.

    return metadata.version("bindscope")
