"""Expands `*.spv`, which cmd.exe and PowerShell leave to the program."""

import glob
import os


def matches(word: str) -> list[str]:
    """Empty for a word that is no pattern. Brackets stand for themselves, as on Windows."""
    if word.startswith("-") or not {"*", "?"}.intersection(word) or os.path.lexists(word):
        return []
    return sorted(glob.glob(word.replace("[", "[[]")), key=lambda path: path.split(os.sep))
