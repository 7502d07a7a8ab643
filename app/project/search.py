"""Finds the shaders in a folder, and groups the stages of a pipeline by their file names."""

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
"""The suffixes that name a language or a stage, and so are not part of a shader's stem."""
_STAGE_AT_END = re.compile(
    r"(?<=[a-z0-9])[VPFGHDMA]S$|(?<=[^/])[-_](?i:[vpfghdma]s|vert|frag|vertex|pixel|fragment)$"
)
"""Matches a graphics stage at the end of a stem. A compute shader has no partner to pair with."""

_Groups = dict[tuple[str, str], list[str]]
"""Maps a stem, with its folder, and a language to the files that have them."""


class SearchResult(NamedTuple):
    groups: dict[str, list[str]]
    """Maps a pipeline's name to its files, which share a folder, a stem and a language."""
    projects: list[str]
    """The project files that were found. The search does not enter their folders."""
    skipped: list[Skipped]
    errors: list[InputError]


def search(root: str, is_project: bool = False) -> SearchResult:
    """Search a folder, skipping hidden files, hidden folders and links to folders.

    A folder with a project file is left to that file. If `is_project` is set, the root is searched
    in spite of its project file.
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
        folders[:] = sorted(child for child in folders if not child.startswith("."))
        prefix = f"{name_within(root, folder)}/".removeprefix("./")
        for name in sorted(file for file in names if not file.startswith(".")):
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
    """The files in and below a project file's folder that the project file does not name."""

    shaders: list[str]
    """Only shaders in a listed language count, so listing binaries does not demand their sources.
    """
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
    """Remove the files that match a pattern, or that lie in a folder that matches a pattern."""

    def matches(file: str) -> bool:
        path = PurePosixPath(file)
        return any(
            fnmatchcase(str(ancestor), pattern)
            for ancestor in (path, *path.parents)
            for pattern in patterns
        )

    return [file for file in files if not matches(file)] if patterns else files


def _paired(groups: _Groups) -> _Groups:
    """Merge groups whose stems differ only in a stage, such as `SkyVS` and `SkyPS`, under `Sky`.

    A stage that has no partner keeps its whole stem.
    """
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
    """Return a path relative to the root, spelled the same on every system."""
    return with_slashes(os.path.relpath(path, root))


def _kind(path: str) -> str | Skip | None:
    """Return a shader's language, or why the file is passed over, or None if it is no shader."""
    suffix = os.path.splitext(path)[1].lower()
    if not os.path.isfile(path) and os.path.exists(path):
        return None  # Reading a named pipe would wait for ever.
    if suffix not in GLSL_STAGES:
        return _LANGUAGES.get(suffix) or _SKIPS.get(suffix)
    try:
        file = read_file(path)
    except InputError:
        return "HLSL"  # Loading will read the file again, and report the error.
    if b"\0" in file.data and suffix in (".mesh", ".geom", ".task"):
        return None  # 3D models use these suffixes too.
    return Skip.GLSL if how_to_compile(file) else "HLSL"


def _stem(name: str) -> str:
    """Strip the suffixes of languages and stages: `sky.frag.spv` gives `sky`.

    Other suffixes stay, so `blur.wide.frag` and `blur.frag` are different shaders.
    """
    stem, suffix = os.path.splitext(name)
    while suffix.lower() in _SUFFIXES:
        name = stem
        stem, suffix = os.path.splitext(name)
    return name
