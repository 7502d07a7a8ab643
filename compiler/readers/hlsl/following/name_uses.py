"""Which globals a function may touch, going by the names in it and in all that it may call.

This needs no parsing, and so spares the walk from following the many functions that only compute.
"""

from collections import defaultdict

from ....reach import reachable
from ..parsing.builtin_names import is_builtin_name
from ..parsing.symbols import BufferBlock, Function, VariableSymbol
from ..parsing.syntax import (
    Cast,
    Expression,
    Initializers,
    Invocation,
    Literal,
    Name,
    Operation,
    SizeOf,
    Unary,
)
from ..parsing.unit import Unit
from .intrinsics import is_impure


class NameUses:
    def __init__(self, unit: Unit):
        self._texts = unit.tokens.texts
        self._functions: dict[str, list[Function]] = defaultdict(list)
        for function in unit.functions:
            self._functions[function.name].append(function)
        self._operators = [name for name in self._functions if name.startswith("operator")]
        variables = (
            variable
            for declared in unit.globals
            for variable in (declared.members if isinstance(declared, BufferBlock) else [declared])
        )
        self._global_names = {
            variable.name for variable in variables if not _is_plain_constant(variable)
        }
        self._names: dict[Function, frozenset[str]] = {}
        self._only_computes: dict[Function, bool] = {}

    def methods(self, name: str) -> list[Function]:
        """Return the methods of that name, whichever structs they belong to."""
        return [function for function in self._functions.get(name, ()) if function.owner]

    def names(self, function: Function) -> set[str]:
        """Return every word in a function, and in all the functions that it may call."""
        reached = reachable(function, self._callees)
        return {name for callee in reached for name in self._named_in(callee)}

    def only_computes(self, function: Function) -> bool:
        """Say whether everything that a function does follows from its arguments."""
        verdicts = self._only_computes
        if function not in verdicts:
            reached = reachable(
                function, lambda caller: () if caller in verdicts else self._callees(caller)
            )
            if all(
                verdicts[callee] if callee in verdicts else self._is_pure(callee)
                for callee in reached
            ):
                verdicts |= dict.fromkeys(reached, True)
        return verdicts.setdefault(function, False)

    def _named_in(self, function: Function) -> frozenset[str]:
        if function not in self._names:
            end = function.body.stop if function.body else function.at
            self._names[function] = frozenset(self._texts[function.at + 1 : end])
        return self._names[function]

    def _callees(self, function: Function) -> list[Function]:
        names = [name for name in self._named_in(function) if name in self._functions]
        return [callee for name in (*names, *self._operators) for callee in self._functions[name]]

    def _is_pure(self, function: Function) -> bool:
        """Judge the function's own body, and leave aside the functions that it calls."""
        names = self._named_in(function)
        if not self._global_names.isdisjoint(names) or any(map(is_impure, names)):
            return False
        return not self._may_be_misspelt(function)

    def _may_be_misspelt(self, function: Function) -> bool:
        """Say whether an unknown name is first seen where it is no member and no new variable."""
        assert function.body is not None, "only definitions are looked at"
        texts = self._texts[function.body.start - 1 : function.body.stop]
        before_first_use = dict(zip(texts[:0:-1], texts[-2::-1], strict=True))
        return any(
            name.isidentifier() and not is_builtin_name(name) and not function.scope.lookup(name)
            for name, before in before_first_use.items()
            if before != "." and (before in ("return", "else") or not before.isidentifier())
        )


def _is_plain_constant(variable: VariableSymbol) -> bool:
    """A `static const` may still be made from a uniform or from a resource."""
    return variable.is_static_const and _is_constant(variable.initializer)


def _is_constant(expression: Expression | None) -> bool:
    match expression:
        case None | Literal() | SizeOf():
            return True
        case Name(variable):
            is_literal = variable.is_static_const and isinstance(variable.initializer, Literal)
            return is_literal or variable.constant is not None
        case Unary(_, operand):
            return _is_constant(operand)
        case Operation(first, rest):
            return _is_constant(first) and all(_is_constant(operand) for _, operand in rest)
        case Cast(_, items) | Initializers(items) | Invocation(_, [], None, _, items):
            return all(map(_is_constant, items))
    return False
