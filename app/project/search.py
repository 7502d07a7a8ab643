"""Finds the shaders in a folder, and groups the stages of a pipeline by their file names."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...compiler.errors import InputError
from ...compiler.model.language import GLSL, SLANG, Language
from ...compiler.paths import with_slashes
from ...compiler.readers.file import read_file
from ...compiler.readers.languages import (
    GLSL_STAGES,
    glsl_stage,
    has_entry_point,
    language_of,
    stage_in_name,
)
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
    **dict.fromkeys((".wgsl", ".metal", ".spvasm"), Skip.OTHER),
}
_COMPILED = {GLSL.name: (GLSL, Skip.GLSL), SLANG.name: (SLANG, Skip.OTHER)}
"""The languages that are compiled to SPIR-V, each with the reason to give if a file is not."""
_STAGE_SUFFIXES = [f".{stage}" for stage in GLSL_STAGES]
_SUFFIXES = {
    *_LANGUAGES,
    *_STAGE_SUFFIXES,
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
    languages: dict[str, str]
    """The language of each shader, including the sources that are passed over."""


def search(
    root: str, can_compile: Callable[[Language], bool], is_project: bool = False
) -> SearchResult:
    """Search a folder, skipping hidden files, hidden folders and links to folders.

    A folder with a project file is left to that file. If `is_project` is set, the root is searched
    in spite of its project file. GLSL and Slang count as SPIR-V. Such a source is passed over if
    its binary stands beside it, or if `can_compile` says that its compiler is missing.
    """
    result = SearchResult({}, [], [], [], {})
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
        binaries = _binary_stages(names)
        for name in sorted(file for file in names if not file.startswith(".")):
            kind = _kind(path := _path(folder, name))
            if isinstance(kind, str):
                result.languages[path] = kind
                if kind in _COMPILED:
                    source_language, skip = _COMPILED[kind]
                    is_read = not _has_binary(name, binaries) and can_compile(source_language)
                    kind = "SPIR-V" if is_read else skip
            if isinstance(kind, Skip):
                result.skipped.append(Skipped(path, kind))
            elif kind:
                groups.setdefault((prefix + _stem(name), kind), []).append(path)
    groups = _paired(groups)
    languages = Counter(stem for stem, _ in groups)
    for (stem, language), files in groups.items():
        result.groups[stem if languages[stem] == 1 else f"{stem} ({language})"] = files
    return result


def _binary_stages(names: Collection[str]) -> dict[str, set[str]]:
    """Return the stages for which a folder has a binary, by the name of their shader."""
    stages: dict[str, set[str]] = {}
    for name in names:
        if name.lower().endswith(".spv"):
            stages.setdefault(_STAGE_AT_END.sub("", _stem(name)), set()).add(stage_in_name(name))
    return stages


def _has_binary(source: str, binaries: dict[str, set[str]]) -> bool:
    """Say whether a source file has a compiled binary, judging by the file names.

    `sky.frag` goes with `sky.frag.spv` or `sky.spv`, and `sky.slang` with either of these.
    """
    stages = binaries.get(_STAGE_AT_END.sub("", _stem(source)), set())
    stage = stage_in_name(source)
    return bool(stages) and (not stage or stage in stages or "" in stages)


class Unlisted(NamedTuple):
    """The files in and below a project file's folder that the project file does not name."""

    shaders: list[str]
    """Only the listed languages count, so a list of binaries does not demand their sources."""
    projects: list[str]


def left_out(project_file: str, listed: Collection[str], excludes: Collection[str]) -> Unlisted:
    """Search a project file's folder for what the file neither lists nor excludes."""
    result = search(os.path.dirname(project_file) or os.curdir, lambda _: False, is_project=True)
    languages = {result.languages.get(file) or _language(file) for file in listed}
    shaders = [
        file
        for file, language in result.languages.items()
        if file not in listed and language in languages
    ]
    return Unlisted(_without(shaders, excludes), _without(result.projects, excludes))


def _without(files: list[str], patterns: Collection[str]) -> list[str]:
    return [file for file in files if not any(_excludes(pattern, file) for pattern in patterns)]


def _excludes(pattern: str, file: str) -> bool:
    """Say whether a pattern matches a file or a folder above it. A `*` matches slashes too."""
    return pattern == os.curdir or fnmatchcase(file, pattern) or fnmatchcase(file, f"{pattern}/*")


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
    """Guess the language of a listed file that the search has not seen, from its suffix."""
    return _LANGUAGES.get(os.path.splitext(path)[1].lower(), "HLSL")


def name_within(root: str, path: str) -> str:
    """Return a path relative to the root, spelled the same on every system."""
    return with_slashes(os.path.relpath(path, root))


def _kind(path: str) -> str | Skip | None:
    """Return a shader's language, or why the file is passed over, or None if it is no shader."""
    suffix = os.path.splitext(path)[1].lower()
    if not os.path.isfile(path) and os.path.exists(path):
        return None  # Reading a named pipe would wait for ever.
    if suffix not in (*_STAGE_SUFFIXES, ".glsl", ".slang"):
        return _LANGUAGES.get(suffix) or _SKIPS.get(suffix)
    try:
        file = read_file(path)
    except InputError:
        return "HLSL"  # Loading will read the file again, and report the error.
    if b"\0" in file.data and suffix in (".mesh", ".geom", ".task"):
        return None  # 3D models use these suffixes too.
    language = language_of(file)
    if language not in (GLSL, SLANG):
        return "HLSL"
    is_shader = has_entry_point(file) and (language == SLANG or glsl_stage(file))
    return language.name if language and is_shader else Skip.HEADER


def _stem(name: str) -> str:
    """Strip the suffixes of languages and stages: `sky.frag.spv` gives `sky`.

    Other suffixes stay, so `blur.wide.frag` and `blur.frag` are different shaders.
    """
    stem, suffix = os.path.splitext(name)
    while suffix.lower() in _SUFFIXES:
        name = stem
        stem, suffix = os.path.splitext(name)
    return name
