"""Writes a unified diff of a file's bytes, in the form that `git apply` and `patch -p1` take."""

import difflib
import io
import os
import re

_NO_NEWLINE = b"\n\\ No newline at end of file\n"
_SPECIAL = re.compile(rb'[\x00-\x1f"\\\x7f]')


def unified_diff(name: str, old: bytes, new: bytes) -> bytes:
    """Return the unified diff between two versions of a file.

    The diff has no `diff --git` line, so git looks for `name` in the current folder.
    """
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    lines = difflib.diff_bytes(
        difflib.unified_diff, before, after, _spelled(f"a/{name}"), _spelled(f"b/{name}")
    )
    return b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)


def _spelled(name: str) -> bytes:
    """Return a file's name as a diff's header has it, which is in quotes if need be."""
    data = os.fsencode(name)
    if _SPECIAL.search(data):
        return b'"%s"' % _SPECIAL.sub(lambda match: b"\\%03o" % match[0][0], data)
    return data + b"\t" if b" " in data else data
