"""Expands `*.spv`, which cmd.exe and PowerShell leave to the program."""

import glob
import os

from ...compiler.paths import with_slashes


def matches(word: str) -> list[str]:
    """Empty for a word that is no pattern. Brackets stand for themselves, as on Windows."""
    if word.startswith("-") or not {"*", "?"}.intersection(word) or os.path.lexists(word):
        return []
    found = map(with_slashes, glob.glob(word.replace("[", "[[]")))
    return sorted(found, key=lambda path: path.split("/"))
