"""The preprocessor's way through a shader and its headers. pcpp follows the directives."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from itertools import groupby

from pcpp.parser import LexToken

from ....limits import HLSL_BYTES, INCLUDE_DEPTH, INCLUDES, MIB
from ...file import InputFile, read_file
from .cache import BoundedCache
from .expansion import Expander, new_token, text_of
from .includes import find_include
from .text import Line, SourceFile
from .tokens import Passage

_PACK_MATRIX = re.compile(r"\s*pack_matrix\s*\(\s*(row_major|column_major)\s*\)")
_GUARD = re.compile(r"#\s*ifndef\s+(\w+)")
_CODE = "CODE"
"""The type of a token whose value is all the lines between two directives."""

_scanned = BoundedCache[tuple[list[list[LexToken]], str | None]](capacity=4 * MIB)
"""By a file's name and text: its directives and the code between them, and its guard."""


def preprocess(
    main: SourceFile,
    macros: Mapping[str, str],
    folders: Sequence[str],
    replaced: Mapping[str, bytes] | None = None,
) -> tuple[list[tuple[SourceFile, Passage]], list[SourceFile]]:
    """The code, and the headers that were read. `replaced` is `Options.headers`."""
    preprocessor = _HlslPreprocessor(main, folders, replaced or {})
    try:
        for name, value in macros.items():
            preprocessor.define(f"{name} {value}".rstrip())
        return list(preprocessor.read(main)), preprocessor.headers
    except RecursionError:
        raise preprocessor.error("macros are nested too deeply here") from None
    except (LookupError, AttributeError, AssertionError, TypeError):
        # pcpp takes it for granted that a directive has its operands.
        raise preprocessor.error("this directive, or a macro used here, is malformed") from None


class _Code:
    """The lines between two directives."""

    def __init__(self, lines: list[Line]):
        self.lines = lines
        self.open_parentheses = sum(code.count("(") - code.count(")") for _, code in lines)
        self.ends_statement = lines[-1].code[-1] in ";{}"


class _HlslPreprocessor(Expander):
    def __init__(self, main: SourceFile, folders: Sequence[str], replaced: Mapping[str, bytes]):
        super().__init__(main.name)
        self._open = [main]
        self._folders, self._replaced = folders, replaced
        self._bytes = self._includes = 0
        self._matrix_order = ""
        self._orders: dict[_Code, str] = {}
        """The matrix order where some code stood, since pcpp hands it over only later."""
        self._real_path = cache(os.path.realpath)
        self._guards: dict[str, str | None] = {}
        """For each file that has been read, the macro that empties it."""
        self.headers: list[SourceFile] = []
        self.rewrite_paths: list[object] = []
        self.auto_pragma_once_enabled = False

    def read(self, file: SourceFile) -> Iterator[tuple[SourceFile, Passage]]:
        self._bytes += len(file.text)
        if self._bytes > HLSL_BYTES:
            raise self.error(
                f"with its headers, the shader is over the limit of {HLSL_BYTES // MIB} MiB"
            )
        yield from self.parsegen("", file.name, self._real_path(file.name))

    def group_lines(self, text: str, source: str) -> Iterator[list[LexToken]]:
        file = self._open[-1]
        if (scanned := _scanned.get((file.name, file.text))) is None:
            groups = list(self._scan(file))
            scanned = groups, _guard_of(groups)
            _scanned.put((file.name, file.text), scanned, len(file.text) + len(file.name))
        groups, self._guards[file.name] = scanned
        for tokens in groups:
            if tokens[0].type != _CODE:
                self.where = file.name, tokens[0].lineno
            elif self._matrix_order:
                self._orders[tokens[0].value] = self._matrix_order
            yield list(tokens)

    def _scan(self, file: SourceFile) -> Iterator[list[LexToken]]:
        for are_directives, lines in groupby(file.code(), _is_directive):
            if are_directives:
                yield from (self.line_tokens(file.name, line) for line in lines)
            else:
                yield [new_token(_CODE, _Code(list(lines)))]

    def expand_macros(self, tokens: list[LexToken], within: Sequence[str] = ()) -> list[object]:
        """pcpp hands over the code that conditionals have let through, and yields the result."""
        if not tokens or tokens[0].type != _CODE:
            return super().expand_macros(tokens if self._depth else list(map(copy, tokens)), within)
        file, passages = self._open[-1], list[object]()
        directive, self.where = self.where, (file.name, self.where[1])
        for codes in _statements([token.value for token in tokens]):
            lines = [line for code in codes for line in code.lines]
            passage = self.expand_lines(codes, file.name, lines)
            if order := self._orders.get(codes[0]):
                passage = passage._replace(matrix_order=order)
            passages.append((file, passage))
        self.where = directive
        return passages

    def include(
        self, tokens: list[LexToken], line: list[LexToken]
    ) -> Iterator[tuple[SourceFile, Passage]]:
        quoted = re.match(r'"([^"]+)"|<([^>]+)>', text_of(tokens))
        if quoted is None:
            raise self.error('#include takes "a file" or <a file>')
        name = quoted[1] or quoted[2]
        beside = [os.path.dirname(file.name) for file in reversed(self._open)]
        path = find_include(name, [*beside, *self._folders])
        if path is None:
            raise self.error(f"cannot find the include '{name}'; name its folder with -I")
        if self._real_path(path) in self.include_once or self._guards.get(path) in self.macros:
            return
        self._includes += 1
        if len(self._open) > INCLUDE_DEPTH:
            raise self.error(
                f"includes are nested more than {INCLUDE_DEPTH} deep; does '{name}' include itself?"
            )
        if self._includes > INCLUDES:
            raise self.error(f"there are more than {INCLUDES:,} includes, which is the limit")
        data = self._replaced.get(self._real_path(path))
        header = read_file(path) if data is None else InputFile(path, data)
        self._open.append(SourceFile(header, self._open[-1].included_at or line[0].lineno))
        self.headers.append(self._open[-1])
        yield from self.read(self._open[-1])
        self._open.pop()

    def on_directive_unknown(self, directive: LexToken, tokens: list[LexToken], *_: object) -> bool:
        if directive.value == "error":
            raise self.error(f"#error {text_of(tokens)}".strip())
        if directive.value not in ("pragma", "line", "warning") and not directive.value.isdigit():
            raise self.error(f"#{directive.value} is not a directive")
        if directive.value == "pragma" and (packing := _PACK_MATRIX.match(text_of(tokens))):
            self._matrix_order = packing[1]
        return True


def _is_directive(line: Line) -> bool:
    return line.code[0] == "#" and not line.code.startswith("##")


def _guard_of(groups: Sequence[list[LexToken]]) -> str | None:
    """The `NAME` of an `#ifndef NAME` that encloses a whole file."""
    texts = ("" if own[0].type == _CODE else text_of(own[:5]) for own in groups)
    opening, depth = _GUARD.match(next(texts, "")), 1
    for number, text in enumerate(texts if opening else (), 2):
        word = text[1:].lstrip()
        depth += word.startswith("if") - word.startswith("endif")
        if depth == 0 or (depth == 1 and word.startswith("el")):
            return opening[1] if opening and depth == 0 and number == len(groups) else None
    return None


def _statements(codes: Sequence[_Code]) -> Iterator[tuple[_Code, ...]]:
    """Groups that can be expanded apart, since no macro's arguments go on into the next."""
    start = depth = 0
    for end, code in enumerate(codes, 1):
        depth += code.open_parentheses
        if end == len(codes) or (depth == 0 and code.ends_statement):
            yield tuple(codes[start:end])
            start = end
