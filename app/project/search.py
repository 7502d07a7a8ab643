"""Finds the shaders of a folder, and groups them by name."""

import os
import re
from collections import Counter
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from ...compiler.errors import InputError
from ...compiler.paths import with_slashes
from ...compiler.readers.file import read_file
from ...compiler.readers.uncompiled import GLSL_STAGES, how_to_compile
from .plan import PROJECT_FILE, Skip, Skipped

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
_STAGE_AT_END = re.compile(
    r"(?<=[a-z0-9])[VPFGHDMA]S$|(?<=[^/])[-_](?i:[vpfghdma]s|vert|frag|vertex|pixel|fragment)$"
)
"""Of a stem. Only graphics stages, since a compute shader stands alone."""

_Groups = dict[tuple[str, str], list[str]]
"""Files, by their folder and stem, and their language."""


class SearchResult(NamedTuple):
    groups: dict[str, list[str]]
    """The files of one folder, stem and language, by the name that they go under."""
    projects: list[str]
    """The project files. Each speaks for all that is in its folder."""
    skipped: list[Skipped]
    errors: list[InputError]


def search(root: str, is_project: bool = False) -> SearchResult:
    """Hidden files and folders are left out, and links to folders are not followed.

    So is a folder with a project file, but for the root if it `is_project`.
    """
    result = SearchResult({}, [], [], [])
    groups: _Groups = {}

    def failed(error: OSError) -> None:
        result.errors.append(InputError(error.filename, f"cannot list it: {error.strerror}"))

    for folder, folders, names in os.walk(root, onerror=failed):
        if PROJECT_FILE in names and not (is_project and folder == root):
            result.projects.append(_path(folder, PROJECT_FILE))
            folders.clear()
            continue
        folders[:] = sorted(own for own in folders if not own.startswith("."))
        prefix = f"{name_within(root, folder)}/".removeprefix("./")
        for name in sorted(own for own in names if not own.startswith(".")):
            kind = _kind(path := _path(folder, name))
            if isinstance(kind, Skip):
                result.skipped.append(Skipped(path, kind))
            elif kind:
                groups.setdefault((prefix + _stem(name), kind), []).append(path)
    groups = _paired(groups)
    languages = Counter(stem for stem, _ in groups)
    for (stem, language), files in groups.items():
        result.groups[stem if languages[stem] == 1 else f"{stem} ({language})"] = files
    return result


class Unlisted(NamedTuple):
    """What is in and below the folder of a project file, and is not named in it."""

    shaders: list[str]
    """Where it lists binaries, not their sources."""
    projects: list[str]


def left_out(project_file: str, listed: Collection[str], excludes: Collection[str]) -> Unlisted:
    result = search(os.path.dirname(project_file) or os.curdir, is_project=True)
    languages = {_language(file) for file in listed}
    shaders = [
        file
        for files in result.groups.values()
        for file in files
        if file not in listed and _language(file) in languages
    ]
    return Unlisted(_without(shaders, excludes), _without(result.projects, excludes))


def _without(files: list[str], patterns: Collection[str]) -> list[str]:
    """A pattern that matches a folder stands for all that is in it."""

    def matches(file: str) -> bool:
        path = PurePosixPath(file)
        return any(fnmatchcase(str(own), p) for own in (path, *path.parents) for p in patterns)

    return [own for own in files if not matches(own)] if patterns else files


def _paired(groups: _Groups) -> _Groups:
    """`SkyVS` and `sky_ps` go under `Sky` and `sky`, if there is another stage to join there."""
    short = {(stem, language): (_STAGE_AT_END.sub("", stem), language) for stem, language in groups}
    stages = Counter(name for key, name in short.items() if name != key)
    paired: _Groups = {}
    for key, files in groups.items():
        paired.setdefault(short[key] if stages[short[key]] > 1 else key, []).extend(files)
    return paired


def _path(folder: str, name: str) -> str:
    return with_slashes(os.path.normpath(os.path.join(folder, name)))


def _language(path: str) -> str:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower(), "HLSL")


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
