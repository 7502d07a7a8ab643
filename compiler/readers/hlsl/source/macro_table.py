"""Holds the macros of one shader, and reuses the expansions that other shaders have made.

A result is used again only if every name that was looked up on the way to it has the same
definition as it had then, or again has none.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from .conditions import evaluate_condition
from .definitions import VARIADIC, Macro, parse_definition
from .expansion import ComputeBuiltin, Expander
from .lexing import CodeStretch, Directive, Token, blank_comments
from .passage import Passage

T = TypeVar("T")

FEATURE_TESTS = (
    "__has_feature",
    "__has_extension",
    "__has_builtin",
    "__has_attribute",
    "__has_cpp_attribute",
    "__has_declspec_attribute",
    "__has_warning",
)
_BUILTINS = {
    **{name: Macro(name, "") for name in ("__LINE__", "__FILE__", "__COUNTER__")},
    **{
        name: Macro(name, "", [VARIADIC], is_variadic=True)
        for name in ("_Pragma", "__has_include", *FEATURE_TESTS)
    },
}
_MOST_VARIANTS = 16
"""At most this many results are kept for a piece of code, each for different macros."""


class _Result(NamedTuple, Generic[T]):
    value: T
    consulted: Set[str]
    macros: Mapping[str, Macro]
    """The definitions of the consulted names that were macros."""
    cost: int


# Each entry lives as long as its code, which `SourceText` holds.
_passages = WeakKeyDictionary[CodeStretch, list[_Result[Passage]]]()
_conditions = WeakKeyDictionary[CodeStretch, list[_Result[bool]]]()
_definitions = WeakKeyDictionary[CodeStretch, Macro]()


@lru_cache(maxsize=1024)
def _predefined_macro(definition: str) -> Macro:
    return parse_definition(CodeStretch(blank_comments(definition)))


class MacroTable:
    def __init__(self, compute_builtin: ComputeBuiltin):
        self._macros = dict(_BUILTINS)
        self._pushed: dict[str, list[Macro | None]] = defaultdict(list)
        self._expander = Expander(self._macros, self._note_builtin)
        self._compute_builtin = compute_builtin
        self._unrepeatable_steps = 0
        """This counts the steps whose results depend on more than the macros' definitions."""
        self.consulted: list[Set[str]] = []
        """Together, these sets hold each name that was looked up, whether or not it was a macro."""

    def predefine(self, name: str, value: str) -> None:
        macro = _predefined_macro(f"{name} {value}")
        self._macros[macro.name] = macro

    def define(self, operands: CodeStretch) -> Macro:
        if (macro := _definitions.get(operands)) is None:
            macro = _definitions[operands] = parse_definition(operands)
        self._macros[macro.name] = macro
        return macro

    def undefine(self, name: str) -> None:
        self._macros.pop(name, None)

    def push(self, name: str) -> None:
        self._pushed[name].append(self._macros.get(name))

    def pop(self, name: str) -> None:
        if not self._pushed[name]:
            return
        self.undefine(name)
        if macro := self._pushed[name].pop():
            self._macros[name] = macro

    def is_defined(self, name: str) -> bool:
        self.consulted.append({name})
        return name in self._macros

    def is_true(self, condition: Directive) -> bool:
        def evaluate() -> bool:
            tokens = self._expander.expand(condition.operands.tokens(), is_condition=True)
            return evaluate_condition(tokens, condition.start)

        return self._reuse(_conditions.setdefault(condition.operands, []), evaluate).value

    def expand_operands(self, tokens: list[Token]) -> list[Token]:
        return self._reuse([], lambda: self._expander.expand(tokens)).value

    def expand_code(
        self, code: CodeStretch, later_code: Iterator[CodeStretch]
    ) -> tuple[Passage, Mapping[str, Macro]]:
        """Return the expanded code, and the macros that took part in it."""

        def read_on() -> Iterator[CodeStretch]:
            self._unrepeatable_steps += 1
            while (following := next(later_code, None)) is not None:
                yield following

        results = _passages.setdefault(code, [])
        result = self._reuse(results, lambda: self._expander.expand_code(code, read_on()))
        return result.value, result.macros

    def _note_builtin(self, name: Token, argument: list[Token]) -> str:
        self._unrepeatable_steps += 1
        return self._compute_builtin(name, argument)

    def _reuse(self, results: list[_Result[T]], compute: Callable[[], T]) -> _Result[T]:
        """Return an earlier result that still holds, or else compute a result and add it."""
        expander = self._expander
        for result in results:
            macros = self._macros_among(result.consulted)
            if macros == result.macros and expander.can_afford(result.cost):
                expander.cost += result.cost
                self.consulted.append(result.consulted)
                return _Result(result.value, result.consulted, macros, result.cost)
        outer_consulted, cost, steps = expander.consulted, expander.cost, self._unrepeatable_steps
        expander.consulted = consulted = set[str]()
        value = compute()
        expander.consulted = outer_consulted
        names = frozenset(filter(str.isidentifier, consulted))
        result = _Result(value, names, self._macros_among(names), expander.cost - cost)
        self.consulted.append(names)
        if self._unrepeatable_steps == steps:
            results[:] = [result, *results[: _MOST_VARIANTS - 1]]
        return result

    def _macros_among(self, names: Set[str]) -> dict[str, Macro]:
        return {name: self._macros[name] for name in self._macros.keys() & names}
