"""The preprocessor: pcpp, with our includes, our errors, and limits on how much it may do."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from pcpp.parser import LexToken
from pcpp.preprocessor import Preprocessor

from ....errors import InputError
from ....limits import HLSL_BYTES, INCLUDE_DEPTH, INCLUDES, MACRO_DEPTH, MACRO_TOKENS, MIB
from ...file import InputFile, read_file
from .includes import find_include
from .text import Line, SourceFile

_NAME = re.compile(r"[A-Za-z_]\w*")
_BUILT_IN = frozenset({"__LINE__", "__COUNTER__"})
_PASTE = re.compile(r"\s*##\s*")
_ARITHMETIC = frozenset("+-*/%~!")
_LONGEST_SHIFT = 64


def preprocess(
    main: SourceFile,
    macros: Mapping[str, str],
    folders: Sequence[str],
    replaced: Mapping[str, bytes] | None = None,
) -> tuple[list[Line], list[SourceFile]]:
    """The lines of code, and the headers that were read. `replaced` is `Options.headers`."""
    preprocessor = _HlslPreprocessor(main, folders, replaced or {})
    try:
        for name, value in macros.items():
            preprocessor.define(f"{name} {value}".rstrip())
        tokens = list(preprocessor.read(main))
    except RecursionError:
        raise preprocessor.error("macros are nested too deeply here") from None
    except (LookupError, AttributeError, AssertionError, TypeError):
        # pcpp takes it for granted that a directive has its operands.
        raise preprocessor.error("this directive, or a macro used here, is malformed") from None
    lines = [
        # pcpp pastes only in macros that take arguments.
        Line(file, number, _PASTE.sub("", "".join(token.value for token in own)))
        for (file, number), own in groupby(tokens, attrgetter("source", "lineno"))
    ]
    return lines, preprocessor.headers


class _HlslPreprocessor(Preprocessor):  # type: ignore[misc]
    def __init__(self, main: SourceFile, folders: Sequence[str], replaced: Mapping[str, bytes]):
        self._open = [main]
        self._where = main, 1
        self._folders, self._replaced = folders, replaced
        self._bytes = self._includes = self._tokens = self._depth = 0
        self._copies = 1
        """How often the argument that is being expanded will be copied."""
        self.headers: list[SourceFile] = []
        super().__init__()
        self.rewrite_paths: list[object] = []
        self.auto_pragma_once_enabled = self.expand_filemacro = False
        self._evaluate, self.evaluator = self.evaluator, self._evaluate_within_bounds  # type: ignore[has-type]

    def error(self, message: str) -> InputError:
        file, line = self._where
        return InputError(file.name, message, line)

    def read(self, file: SourceFile) -> Iterator[LexToken]:
        self._bytes += len(file.text)
        if self._bytes > HLSL_BYTES:
            raise self.error(
                f"with its headers, the shader is over the limit of {HLSL_BYTES // MIB} MiB"
            )
        tokens: Iterator[LexToken] = self.parsegen("", file.name, os.path.realpath(file.name))
        return tokens

    def group_lines(self, text: str, source: str) -> Iterator[list[LexToken]]:
        """A line without a macro passes as one token, which is many times quicker."""
        after_macro, depth = False, 0
        for file, number, code in self._open[-1].code():
            is_directive = code[0] == "#"
            in_arguments = after_macro and (depth > 0 or code[0] == "(")
            after_macro = in_arguments or is_directive or self._names_a_macro(code)
            if after_macro and not is_directive:
                depth = (depth if in_arguments else 0) + code.count("(") - code.count(")")
            if is_directive:
                self._where = file, number
            tokens = self.tokenize(code) if after_macro else [_token("TEXT", code)]
            tokens.append(_token(self.t_NEWLINE, "\n"))
            for token in tokens:
                token.source, token.lineno = file, number
            yield tokens

    def _names_a_macro(self, code: str) -> bool:
        names = _NAME.findall(code)
        return not (self.macros.keys().isdisjoint(names) and _BUILT_IN.isdisjoint(names))

    def include(self, tokens: list[LexToken], line: list[LexToken]) -> Iterator[LexToken]:
        written = "".join(token.value for token in tokens)
        quoted = re.match(r'"([^"]+)"|<([^>]+)>', written)
        if quoted is None:
            raise self.error('#include takes "a file" or <a file>')
        name = quoted[1] or quoted[2]
        beside = [os.path.dirname(file.name) for file in reversed(self._open)]
        path = find_include(name, [*beside, *self._folders])
        if path is None:
            raise self.error(f"cannot find the include '{name}'; name its folder with -I")
        if os.path.realpath(path) in self.include_once:
            return
        self._includes += 1
        if len(self._open) > INCLUDE_DEPTH:
            raise self.error(
                f"includes are nested more than {INCLUDE_DEPTH} deep; does '{name}' include itself?"
            )
        if self._includes > INCLUDES:
            raise self.error(f"there are more than {INCLUDES:,} includes, which is the limit")
        data = self._replaced.get(os.path.realpath(path))
        header = read_file(path) if data is None else InputFile(path, data)
        self._open.append(SourceFile(header, self._open[-1].included_at or line[0].lineno))
        self.headers.append(self._open[-1])
        yield from self.read(self._open[-1])
        self._open.pop()

    def expand_macros(self, tokens: list[LexToken], within: Sequence[str] = ()) -> list[LexToken]:
        if self._depth == 1 and self.linemacro:
            self._where = self._open[-1], self.linemacro
        if self._depth > MACRO_DEPTH:
            raise self.error(f"macros are nested more than {MACRO_DEPTH} deep, which is the limit")
        copies, self._copies = self._copies, 1
        self._depth += 1
        expanded: list[LexToken] = super().expand_macros(tokens, list(within))
        self._depth -= 1
        self._copies = copies
        if self._depth:
            self._spend(copies * len(expanded) + 1)
        return expanded

    def macro_expand_args(self, macro: Any, arguments: list[list[LexToken]]) -> list[LexToken]:
        copies, self._copies = self._copies, len(macro.patch)
        # Pasting makes long tokens, which count as several.
        characters = sum(len(token.value) for argument in arguments for token in argument)
        self._spend((len(macro.patch) + len(macro.str_patch)) * (characters // 16))
        replaced: list[LexToken] = super().macro_expand_args(macro, arguments)
        self._copies = copies
        return replaced

    def _spend(self, tokens: int) -> None:
        self._tokens += tokens
        if self._tokens > MACRO_TOKENS:
            raise self.error(f"macros expand to more than {MACRO_TOKENS:,} tokens, the limit")

    def _evaluate_within_bounds(self, tokens: list[LexToken], **hooks: object) -> object:
        """pcpp shifts with Python's integers, which have no upper bound."""
        tokens = [token for token in tokens if token.value.strip()]
        for at in reversed([at for at, token in enumerate(tokens) if token.value == "<<"]):
            if self._evaluate(_operand(tokens[at + 1 :]), **hooks).value() > _LONGEST_SHIFT:
                raise OverflowError("a shift by more than 64 bits")
        return self._evaluate(tokens, **hooks)

    def on_error(self, file: object, line: int, message: str) -> None:
        if isinstance(file, SourceFile):
            self._where = file, line
        if message.startswith("Could not evaluate"):
            message = "cannot evaluate this condition"
        raise self.error(message[0].lower() + message[1:].strip())

    def on_directive_unknown(self, directive: LexToken, tokens: list[LexToken], *_: object) -> bool:
        if directive.value == "error":
            raise self.error(f"#error {''.join(token.value for token in tokens)}".strip())
        if directive.value not in ("pragma", "line", "warning") and not directive.value.isdigit():
            raise self.error(f"#{directive.value} is not a directive")
        return True


def _token(type: str, value: str) -> LexToken:
    token = LexToken()
    token.type, token.value = type, value
    return token


def _operand(tokens: list[LexToken]) -> list[LexToken]:
    """The tokens up to the first operator that binds less tightly than a sum."""
    depth = 0
    for at, token in enumerate(tokens):
        depth += {"(": 1, ")": -1}.get(token.value, 0)
        goes_on = token.value in _ARITHMETIC or token.value == ")" or token.value[0].isalnum()
        if depth < 0 or (depth == 0 and not goes_on and token.value[0] != "_"):
            return tokens[:at]
    return tokens
