"""Defines and expands macros: pcpp, with our errors, limits on how much it may do, and a cache.

A result is used again only where every name that was looked at on the way to it has the same
definition as then, or again has none.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from pcpp.parser import LexToken, Macro, default_lexer
from pcpp.preprocessor import Preprocessor

from ....errors import InputError
from ....limits import MACRO_DEPTH, MACRO_TOKENS
from .cache import BoundedCache
from .text import Line
from .tokens import Passage, tokenize

T = TypeVar("T")

_NAME = re.compile(r"[A-Za-z_]\w*")
_BUILT_IN = frozenset({"__LINE__", "__COUNTER__"})
_PASTE = re.compile(r"\s*##\s*")
_ARITHMETIC = frozenset("+-*/%~!")
_LONGEST_SHIFT = 64
_VARIANTS = 16
"""How many results are kept for one piece of text, each for other definitions."""


class _Token(LexToken):  # type: ignore[misc]
    """pcpp copies tokens often, and the general `copy` is slow."""

    def __copy__(self) -> "_Token":
        twin = _Token()
        twin.__dict__ = self.__dict__.copy()
        return twin


class _Result(NamedTuple):
    value: Any
    names: set[str]
    """All that were looked at."""
    definitions: dict[str, str]
    """Of those that were macros."""
    cost: int
    """Toward `MACRO_TOKENS`."""


_results = BoundedCache[list[_Result]](capacity=1_000_000)
"""Its size is in tokens."""
_macros = BoundedCache[Macro](capacity=1_000_000)
"""Its size is in characters."""
_lexer = cache(default_lexer)


class Expander(Preprocessor):  # type: ignore[misc]
    def __init__(self, file: str):
        self.where = file, 1
        """The file and line that an error is reported at."""
        self._looked_at: set[str] = set()
        self._cost = self._depth = 0
        self._copies = 1
        """How often the argument that is being expanded will be copied."""
        super().__init__(_lexer().clone())
        self.expand_filemacro = False
        self._evaluate, self.evaluator = self.evaluator, self._evaluate_within_bounds  # type: ignore[has-type]

    def error(self, message: str) -> InputError:
        file, line = self.where
        return InputError(file, message, line)

    def on_error(self, file: str, line: int, message: str) -> None:
        if file and line:
            self.where = file, line
        if message.startswith("Could not evaluate"):
            message = "cannot evaluate this condition"
        raise self.error(message[0].lower() + message[1:].strip())

    def line_tokens(self, file: str, line: Line, is_opaque: bool = False) -> list[LexToken]:
        """An opaque line is one token, which is many times quicker."""
        if is_opaque:
            tokens = [new_token("TEXT", line.code)]
        else:
            tokens = list(map(_Token.__copy__, self.tokenize(line.code)))
        tokens.append(new_token(self.t_NEWLINE, "\n"))
        for token in tokens:
            token.source, token.lineno = file, line.number
        return tokens

    def define(self, definition: str | list[LexToken]) -> None:
        if isinstance(definition, str):
            text, key = definition, (definition, "", 0)
        else:
            text = text_of(definition)
            key = text, definition[0].source, definition[0].lineno
        if (macro := _macros.get(key)) is None:
            tokens = self.tokenize(text) if isinstance(definition, str) else definition
            super().define(tokens)
            macro = self.macros[tokens[0].value]
            macro.text, macro.value = text, list(map(_Token.__copy__, macro.value))
            _macros.put(key, macro, len(text))
        self.macros[macro.name] = macro

    def evalexpr(self, tokens: list[LexToken]) -> tuple[bool, None]:
        def evaluate() -> tuple[bool, int]:
            self._looked_at.update(token.value for token in tokens)
            value, _ = Preprocessor.evalexpr(self, list(map(copy, tokens)))
            return bool(value), len(tokens)

        # Its line is in the key, since a macro may lead to `__LINE__`.
        return self._cached((text_of(tokens), self.where), evaluate), None

    def expand_lines(self, key: Hashable, file: str, lines: Sequence[Line]) -> Passage:
        """`key` stands for the lines, and is quicker to compare."""

        def expand() -> tuple[Passage, int]:
            # These tokens are new, so they are spared the copying that a directive's need.
            tokens = Expander.expand_macros(self, [*self._tokens_of(file, lines)])
            passage = tokenize(
                # pcpp pastes only in macros that take arguments.
                Line(number, _PASTE.sub("", "".join([token.value for token in own])))
                for number, own in groupby(tokens, attrgetter("lineno"))
            )
            return passage, len(passage.texts)

        return self._cached(key, expand)

    def _tokens_of(self, file: str, lines: Sequence[Line]) -> Iterator[LexToken]:
        """Only the lines that name a macro, or may hold its arguments, are taken apart."""
        has_macro, depth = False, 0
        for line in lines:
            names = _NAME.findall(line.code)
            self._looked_at.update(names)
            in_arguments = has_macro and (depth > 0 or line.code[0] == "(")
            has_macro = in_arguments or not (
                self.macros.keys().isdisjoint(names) and _BUILT_IN.isdisjoint(names)
            )
            if has_macro:
                depth = (depth if in_arguments else 0) + line.code.count("(") - line.code.count(")")
            yield from self.line_tokens(file, line, is_opaque=not has_macro)

    def _cached(self, key: Hashable, work: Callable[[], tuple[T, int]]) -> T:
        """`work` gives a value and its size."""
        known = _results.get(key) or []
        for result in known:
            is_affordable = self._cost + result.cost <= MACRO_TOKENS
            if is_affordable and self._definitions_of(result.names) == result.definitions:
                self._cost += result.cost
                value: T = result.value
                return value
        where, cost, counter = self.where, self._cost, self.countermacro
        self._looked_at = names = set[str]()
        self.linemacrodepth = 0  # pcpp leaves it raised after a call that is never closed.
        value, size = work()
        self.where, self._looked_at = where, set()
        if self.countermacro == counter:
            result = _Result(value, names, self._definitions_of(names), self._cost - cost)
            _results.put(key, [result, *known][:_VARIANTS], size + len(names))
        return value

    def _definitions_of(self, names: set[str]) -> dict[str, str]:
        return {name: self.macros[name].text for name in self.macros.keys() & names}

    def expand_macros(self, tokens: list[LexToken], within: Sequence[str] = ()) -> list[LexToken]:
        if self._depth == 1 and self.linemacro:
            self.where = self.where[0], self.linemacro
        if self._depth > MACRO_DEPTH:
            raise self.error(f"macros are nested more than {MACRO_DEPTH} deep, which is the limit")
        self._looked_at.update([token.value for token in tokens if token.type == self.t_ID])
        copies, self._copies = self._copies, 1
        self._depth += 1
        expanded: list[LexToken] = super().expand_macros(tokens, list(within))
        self._depth -= 1
        self._copies = copies
        if self._depth:
            self._spend(copies * len(expanded) + 1)
        return expanded

    def macro_expand_args(self, macro: Macro, arguments: list[list[LexToken]]) -> list[LexToken]:
        copies, self._copies = self._copies, len(macro.patch)
        # Pasting makes long tokens, which count as several.
        characters = sum(len(token.value) for argument in arguments for token in argument)
        self._spend((len(macro.patch) + len(macro.str_patch)) * (characters // 16))
        replaced: list[LexToken] = super().macro_expand_args(macro, arguments)
        self._copies = copies
        return replaced

    def _spend(self, tokens: int) -> None:
        self._cost += tokens
        if self._cost > MACRO_TOKENS:
            raise self.error(f"macros expand to more than {MACRO_TOKENS:,} tokens, the limit")

    def _evaluate_within_bounds(self, tokens: list[LexToken], **hooks: object) -> object:
        """pcpp shifts with Python's integers, which have no upper bound."""
        tokens = [token for token in tokens if token.value.strip()]
        for at in reversed([at for at, token in enumerate(tokens) if token.value == "<<"]):
            if self._evaluate(_operand(tokens[at + 1 :]), **hooks).value() > _LONGEST_SHIFT:
                raise OverflowError("a shift by more than 64 bits")
        return self._evaluate(tokens, **hooks)


def new_token(type: str, value: object) -> LexToken:
    token = LexToken()
    token.type, token.value = type, value
    return token


def text_of(tokens: Sequence[LexToken]) -> str:
    return "".join([token.value for token in tokens])


def _operand(tokens: list[LexToken]) -> list[LexToken]:
    """The tokens up to the first operator that binds less tightly than a sum."""
    depth = 0
    for at, token in enumerate(tokens):
        depth += {"(": 1, ")": -1}.get(token.value, 0)
        goes_on = token.value in _ARITHMETIC or token.value == ")" or token.value[0].isalnum()
        if depth < 0 or (depth == 0 and not goes_on and token.value[0] != "_"):
            return tokens[:at]
    return tokens
