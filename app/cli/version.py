"""The installed version."""


def version() -> str:
    from importlib import metadata  # Slow to import, and seldom needed.

    return metadata.version("bindscope")
