"""Finds the shaders of a folder that has no project file, and groups them by name."""

import os
from collections import Counter
from typing import NamedTuple

from ....compiler.errors import InputError
from ....compiler.paths import with_slashes
from ....compiler.readers.file import read_file
from ....compiler.readers.uncompiled import GLSL_STAGES, how_to_compile
from .plan import PROJECT_FILE, Skip

_LANGUAGES = {
    **dict.fromkeys((".hlsl", ".fx", ".usf", ".compute"), "HLSL"),
    **dict.fromkeys((".dxil", ".cso", ".dxbc"), "DXIL"),
    ".spv": "SPIR-V",
    ".ll": "LLVM IR",
    ".bc": "bitcode",
}
_SKIPS = {
    **dict.fromkeys((".hlsli", ".fxh", ".ush", ".glslh"), Skip.HEADER),
    **dict.fromkeys((".slang", ".wgsl", ".metal", ".spvasm"), Skip.OTHER),
    ".glsl": Skip.GLSL,
}
_SUFFIXES = {
    *_LANGUAGES,
    *GLSL_STAGES,
    *(".vs", ".ps", ".fs", ".cs", ".gs", ".hs", ".ds", ".ms", ".as"),
    *(".vertex", ".pixel", ".fragment", ".glsl", ".slang"),
}
"""Those that name a language or a stage."""


class Found(NamedTuple):
    groups: dict[str, list[str]]
    """The files of one folder, stem and language, by the name that they go under."""
    projects: list[str]
    """The folders below that have a project file, which speaks for all that is in them."""
    skipped: list[Skip]
    unlisted: list[InputError]


def search(root: str) -> Found:
    """Hidden files and folders are left out, and links to folders are not followed."""
    found = Found({}, [], [], [])
    groups: dict[tuple[str, str], list[str]] = {}

    def unlisted(error: OSError) -> None:
        found.unlisted.append(InputError(error.filename, f"cannot list it: {error.strerror}"))

    for folder, folders, names in os.walk(root, onerror=unlisted):
        if PROJECT_FILE in names:
            found.projects.append(folder)
            folders.clear()
            continue
        folders[:] = sorted(own for own in folders if not own.startswith("."))
        prefix = f"{name_within(root, folder)}/".removeprefix("./")
        for name in sorted(own for own in names if not own.startswith(".")):
            path = with_slashes(os.path.normpath(os.path.join(folder, name)))
            kind = _kind(path)
            if isinstance(kind, Skip):
                found.skipped.append(kind)
            elif kind:
                groups.setdefault((prefix + _stem(name), kind), []).append(path)
    languages = Counter(stem for stem, _ in groups)
    for (stem, language), files in groups.items():
        found.groups[stem if languages[stem] == 1 else f"{stem} ({language})"] = files
    return found


def name_within(root: str, path: str) -> str:
    """The same on every system, and wherever the command is run."""
    return with_slashes(os.path.relpath(path, root))


def _kind(path: str) -> str | Skip | None:
    """A shader's language, or why it is passed over. None for what is no shader."""
    suffix = os.path.splitext(path)[1].lower()
    if not os.path.isfile(path) and os.path.exists(path):
        return None  # Reading a pipe would wait for ever.
    if suffix not in GLSL_STAGES:
        return _LANGUAGES.get(suffix) or _SKIPS.get(suffix)
    try:
        file = read_file(path)
    except InputError:
        return "HLSL"  # Reading it again will report it.
    if b"\0" in file.data and suffix in (".mesh", ".geom", ".task"):
        return None  # Models go by these names too.
    return Skip.GLSL if how_to_compile(file) else "HLSL"


def _stem(name: str) -> str:
    """`sky` for `sky.frag.spv`. `blur.wide.frag` is another shader than `blur.frag`."""
    stem, suffix = os.path.splitext(name)
    while suffix.lower() in _SUFFIXES:
        name = stem
        stem, suffix = os.path.splitext(name)
    return name
