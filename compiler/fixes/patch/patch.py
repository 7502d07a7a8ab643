"""Collects changes to shaders' files, and writes them as a patch."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ...errors import InputError
from ...model.change import Change
from ...paths import with_slashes
from ...readers.file import read_file
from ...trace import Trace
from .compiled_source import CompiledSource
from .declarations import Declarator, WrittenDeclaration, rewrite_declaration
from .edits import ByteEdit, ByteRange, FileBytes, Unpatchable, apply_edits
from .shader import AnnotationSite, ShaderSource
from .unified import unified_diff

_FileChanges = dict[AnnotationSite | ByteRange, str]
"""The text that is to be written at each site in one file."""


class Patch:
    """The changes to make in each file. Nothing is ever written to the files themselves."""

    def __init__(self) -> None:
        self._originals: dict[str, FileBytes] = {}
        self._sources: dict[Trace, ShaderSource | CompiledSource] = {}
        self._changes: dict[str, _FileChanges] = {}
        """The key is a file's real path, since shaders may reach one header by several paths."""

    def copy(self) -> "Patch":
        """Return a patch that can be added to apart from this one. The two share what they read."""
        copy = Patch()
        copy._originals, copy._sources = self._originals, self._sources
        copy._changes = self._changes  # `add` replaces this dictionary, and never changes it.
        return copy

    def add(self, changes: Iterable[tuple[Trace, Change]], overrides: bool = False) -> str:
        """Add all of the changes and return an empty string, or add none and return the reason.

        Half of a fix would be another fault. With `overrides`, a change may replace an earlier
        change to the same annotation.
        """
        touched: dict[str, _FileChanges] = {}
        try:
            for trace, change in changes:
                kind = CompiledSource if trace.program.is_compiled_source else ShaderSource
                source = self._sources.setdefault(trace, kind(trace, self._original))
                for path, site, text in source.locate(change):
                    if path not in touched:
                        touched[path] = dict(self._changes.get(path, {}))
                    if touched[path].get(site, text) != text and not overrides:
                        raise Unpatchable("another fix changes the same declaration")
                    if isinstance(site, AnnotationSite):
                        _require_one_reading(site, touched[path])
                    touched[path][site] = text
        except Unpatchable as reason:
            return str(reason)
        except InputError as error:
            return f"{error.file}: {error.message}"
        if len({os.path.splitdrive(path)[0] for path in [*touched, *list(self._changes)[:1]]}) > 1:
            return "one patch cannot change files on two drives"
        self._changes = self._changes | touched
        return ""

    def files(self) -> dict[str, bytes]:
        """Return the new contents of each file that changes, by the file's real path."""
        patched = {path: self._patched(path) for path in sorted(self._changes, key=with_slashes)}
        return {path: data for path, data in patched.items() if data != self._originals[path].data}

    def folder(self) -> str:
        """Return the folder in which to apply the patch. Raises `InputError`.

        git refuses a path that leads up, so the current folder serves only if it holds every file.
        Otherwise the paths start high enough that none names another file in the current folder,
        where a pipe would apply the patch.
        """
        current, paths = os.path.realpath(os.curdir), list(self._changes)
        if all(path.startswith(os.path.join(current, "")) for path in paths):
            return os.curdir
        common = Path(os.path.commonpath([os.path.dirname(path) for path in paths]))
        for folder in (common, *common.parents):
            reached = {path: os.path.relpath(path, folder) for path in paths}
            if not any(
                os.path.lexists(name) and os.path.realpath(name) != path
                for path, name in reached.items()
            ):
                return with_slashes(str(folder))
        problem = "a patch for it could change another file here; run this from its own folder"
        raise InputError(paths[0], problem)

    def diff(self) -> bytes:
        folder = os.path.realpath(self.folder())
        return b"".join(
            unified_diff(
                with_slashes(os.path.relpath(path, folder)), self._originals[path].data, data
            )
            for path, data in self.files().items()
        )

    def _original(self, path: str) -> FileBytes:
        if path not in self._originals:
            self._originals[path] = FileBytes(read_file(path).data)
        return self._originals[path]

    def _patched(self, path: str) -> bytes:
        data, edits = self._originals[path].data, list[ByteEdit]()
        wanted: dict[WrittenDeclaration, dict[Declarator, dict[str, bytes]]] = defaultdict(dict)
        for site, text in self._changes[path].items():
            if isinstance(site, AnnotationSite):
                annotations = wanted[site.declaration].setdefault(site.declarator, {})
                annotations[site.annotation] = text.encode()
            else:
                edits.append(ByteEdit(*site, text.encode()))
        for declaration, declarators in wanted.items():
            edits += rewrite_declaration(data, declaration, declarators)
        return apply_edits(data, edits)


def _require_one_reading(
    site: AnnotationSite, others: Iterable[AnnotationSite | ByteRange]
) -> None:
    """Refuse a declaration of which conditionals show different parts to different shaders."""
    for other in others:
        if not isinstance(other, AnnotationSite) or other.declaration == site.declaration:
            continue
        if other.declarator.start == site.declarator.start:
            raise Unpatchable("two shaders see different annotations on one declaration")
