"""Which globals a function may touch, going by the names in it and in all that it may call.

This costs no parsing, and so spares following the many functions that only compute.
"""

from collections import defaultdict

from ....reach import reachable
from ..parsing.builtin_names import is_builtin_name
from ..parsing.symbols import BufferBlock, Function, VariableSymbol
from ..parsing.syntax import Call, Cast, Expression, Initializers, Literal, Name, Operation, Unary
from ..parsing.unit import Unit
from .intrinsics import is_impure


class Mentions:
    def __init__(self, unit: Unit):
        self._texts = unit.tokens.texts
        self._functions: dict[str, list[Function]] = defaultdict(list)
        for function in unit.functions:
            self._functions[function.name].append(function)
        self._operators = [name for name in self._functions if name.startswith("operator")]
        declared = [
            variable
            for own in unit.globals
            for variable in (own.members if isinstance(own, BufferBlock) else [own])
        ]
        self._state = {own.name for own in declared if not _is_plain_constant(own)}
        self._names: dict[Function, frozenset[str]] = {}
        self._only_computes: dict[Function, bool] = {}

    def methods(self, name: str) -> list[Function]:
        return [own for own in self._functions.get(name, ()) if own.this]

    def _named_in(self, function: Function) -> frozenset[str]:
        if function not in self._names:
            end = function.body.stop if function.body else function.at
            self._names[function] = frozenset(self._texts[function.at + 1 : end])
        return self._names[function]

    def _callees(self, function: Function) -> list[Function]:
        names = [name for name in self._named_in(function) if name in self._functions]
        return [own for name in (*names, *self._operators) for own in self._functions[name]]

    def names(self, function: Function) -> set[str]:
        return {name for own in reachable(function, self._callees) for name in self._named_in(own)}

    def only_computes(self, function: Function) -> bool:
        """Whether all that it does follows from its arguments."""
        known = self._only_computes
        if function not in known:
            reached = reachable(function, lambda own: () if own in known else self._callees(own))
            if all(known[own] if own in known else self._is_pure(own) for own in reached):
                known |= dict.fromkeys(reached, True)
        return known.setdefault(function, False)

    def _is_pure(self, function: Function) -> bool:
        """Leaving aside what it calls."""
        names = self._named_in(function)
        if not self._state.isdisjoint(names) or any(map(is_impure, names)):
            return False
        return not self._may_be_misspelt(function)

    def _may_be_misspelt(self, function: Function) -> bool:
        """Whether a name is first seen where it is neither a member nor a new variable."""
        assert function.body is not None, "only definitions are looked at"
        texts = self._texts[function.body.start - 1 : function.body.stop]
        before_first = dict(zip(texts[:0:-1], texts[-2::-1], strict=True))
        return any(
            name.isidentifier() and not is_builtin_name(name) and not function.scope.lookup(name)
            for name, before in before_first.items()
            if before != "." and (before in ("return", "else") or not before.isidentifier())
        )


def _is_plain_constant(variable: VariableSymbol) -> bool:
    """A `static const` may still be made from a uniform or a resource."""
    return variable.is_static_const and _is_constant(variable.initializer)


def _is_constant(expression: Expression | None) -> bool:
    match expression:
        case None | Literal():
            return True
        case Name(variable):
            is_literal = variable.is_static_const and isinstance(variable.initializer, Literal)
            return is_literal or variable.constant is not None
        case Unary(_, operand):
            return _is_constant(operand)
        case Operation(first, rest):
            return _is_constant(first) and all(_is_constant(own) for _, own in rest)
        case Cast(_, items) | Initializers(items) | Call(_, [], None, _, items):
            return all(map(_is_constant, items))
    return False
