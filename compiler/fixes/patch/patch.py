"""A patch: the changes that could be written, and the reasons for those that could not."""

import os
from collections.abc import Iterable

from ...errors import InputError
from ...model.change import Change
from ...paths import with_slashes
from ...readers.file import read_file
from ...trace import Trace
from .declarations import Declarator, Statement, rewrite
from .shader import Annotate, Replace, ShaderSource
from .unified import unified_diff
from .written import Edit, Unpatchable, edited


class Patch:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._sources: dict[Trace, ShaderSource] = {}
        self._wanted: dict[str, dict[Annotate | Replace, str]] = {}
        """By the file's real path, since shaders may reach one header in several ways."""

    def copy(self) -> "Patch":
        """What is added to it is not added to this one. They share what they have read."""
        other = Patch()
        other._texts, other._sources, other._wanted = self._texts, self._sources, self._wanted
        return other

    def _text(self, path: str) -> str:
        """Decoded so that encoding gives every byte back."""
        if path not in self._texts:
            self._texts[path] = read_file(path).data.decode(errors="surrogateescape")
        return self._texts[path]

    def add(self, changes: Iterable[tuple[Trace, Change]], overrides: bool = False) -> str:
        """All of the changes or none, since half a fix is another fault. If none, says why."""
        wanted = {path: dict(own) for path, own in self._wanted.items()}
        try:
            for trace, change in changes:
                source = self._sources.setdefault(trace, ShaderSource(trace, self._text))
                for path, target, text in source.locate(change):
                    own = wanted.setdefault(path, {})
                    if own.get(target, text) != text and not overrides:
                        raise Unpatchable("another fix changes the same declaration")
                    if isinstance(target, Annotate):
                        _require_one_reading(target, own)
                    own[target] = text
            if len({os.path.splitdrive(path)[0] for path in wanted}) > 1:
                raise Unpatchable("one patch cannot change files on two drives")
        except Unpatchable as reason:
            return str(reason)
        except InputError as error:
            return f"{error.file}: {error.message}"
        self._wanted = wanted
        return ""

    def files(self) -> dict[str, bytes]:
        """What each file becomes, by its real path."""
        texts = {path: self._patched(path) for path in sorted(self._wanted, key=with_slashes)}
        return {
            path: text.encode(errors="surrogateescape")
            for path, text in texts.items()
            if text != self._texts[path]
        }

    def _patched(self, path: str) -> str:
        text, edits = self._texts[path], list[Edit]()
        statements: dict[Statement, dict[Declarator, dict[str, str]]] = {}
        for target, new in self._wanted[path].items():
            if isinstance(target, Annotate):
                declarators = statements.setdefault(target.statement, {})
                declarators.setdefault(target.declarator, {})[target.annotation] = new
            else:
                edits.append(Edit(*target, new))
        for statement, wanted in statements.items():
            edits += rewrite(text, statement, wanted)
        return edited(text, edits)

    def folder(self) -> str:
        """Where to apply it. git refuses a path that leads up, so this may not be the current."""
        here, paths = os.path.realpath(os.curdir), list(self._wanted)
        if all(path.startswith(os.path.join(here, "")) for path in paths):
            return os.curdir
        return with_slashes(os.path.commonpath([os.path.dirname(path) for path in paths]))

    def diff(self) -> bytes:
        folder = os.path.realpath(self.folder())
        return b"".join(
            unified_diff(
                with_slashes(os.path.relpath(path, folder)),
                self._texts[path].encode(errors="surrogateescape"),
                data,
            )
            for path, data in self.files().items()
        )


def _require_one_reading(target: Annotate, others: Iterable[Annotate | Replace]) -> None:
    """Conditionals may show two shaders different parts of one declaration."""
    for other in (own for own in others if isinstance(own, Annotate)):
        if other.declarator.name == target.declarator.name and other.statement != target.statement:
            raise Unpatchable("two shaders see different annotations on one declaration")
