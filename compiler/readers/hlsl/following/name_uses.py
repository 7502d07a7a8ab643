"""Which globals a function may touch, going by the names in it and in all that it may call.

This needs no parsing, and so spares the walk from following the many functions that only compute.
"""

from collections import defaultdict

from ....reach import reachable
from ..parsing.builtin_names import is_builtin_name
from ..parsing.scopes import Scope
from ..parsing.symbols import BufferBlock, Function, Symbol, VariableSymbol
from ..parsing.syntax import (
    Cast,
    Expression,
    Initializers,
    Invocation,
    Literal,
    Name,
    NumberTable,
    Operation,
    SizeOf,
    Unary,
)
from ..parsing.types import HlslType, Struct
from ..parsing.unit import Unit
from .intrinsics import is_impure


class NameUses:
    """Answers questions about functions from the words in them, without parsing their bodies."""

    def __init__(self, unit: Unit):
        self._texts = unit.tokens.texts
        self._functions: dict[str, list[Function]] = defaultdict(list)
        self.in_namespaces: dict[str, list[Function]] = defaultdict(list)
        """The functions that a namespace holds directly, by their names."""
        for function in unit.functions:
            self._functions[function.name].append(function)
            if function.outer.parent and function.outer.parent.namespace:
                self.in_namespaces[function.name].append(function)
        self._operators = [name for name in self._functions if name.startswith("operator")]
        self._operator_owners = {
            function.owner for name in self._operators for function in self._functions[name]
        }
        self._leading_structs: dict[Struct, bool] = {}
        self._called: dict[Function, list[Function]] = {}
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
        if function not in self._called:
            names = [*self._functions.keys() & self._named_in(function)]
            if self._operators and self._may_hold_an_operand(function):
                names += self._operators
            self._called[function] = [callee for name in names for callee in self._functions[name]]
        return self._called[function]

    def _may_hold_an_operand(self, function: Function) -> bool:
        """Say whether a function may have a value of a struct that overloads an operator.

        A use of an operator has no name to go by, but the value must come from something named.
        """
        if function.owner or function.template_parameters or None in self._operator_owners:
            return True
        symbols = map(function.outer.lookup, self._named_in(function))
        return any(map(self._leads_to_operators, filter(None, symbols)))

    def _leads_to_operators(self, symbol: Symbol) -> bool:
        """Say whether naming a symbol can give a value of a struct that overloads an operator."""
        if isinstance(symbol, list):
            return any(self._has_operators(function.returns) for function in symbol)
        if isinstance(symbol, Scope):
            return True
        return self._has_operators(symbol if isinstance(symbol, HlslType) else symbol.type)

    def _has_operators(self, type: HlslType) -> bool:
        """Say whether a type, or anything that can be reached through it, overloads an operator."""
        if type.alias or type.owner:
            return True
        arguments = (argument for argument in type.arguments if isinstance(argument, HlslType))
        if any(map(self._has_operators, arguments)):
            return True
        if (struct := type.struct) is None:
            return False
        if struct not in self._leading_structs:
            self._leading_structs[struct] = False  # The methods of a struct may return that struct.
            members = struct.scope.names.values()
            self._leading_structs[struct] = (
                struct in self._operator_owners
                or bool(struct.specializations or struct.body.bases)
                or any(map(self._leads_to_operators, members))
            )
        return self._leading_structs[struct]

    def _is_pure(self, function: Function) -> bool:
        """Judge the function's own body, and leave aside the functions that it calls."""
        names = self._named_in(function)
        if not self._global_names.isdisjoint(names) or any(map(is_impure, names)):
            return False
        return not self._may_be_misspelt(function)

    def _may_be_misspelt(self, function: Function) -> bool:
        """Say whether a function may use an undeclared name, and so must be parsed for a warning.

        An unknown name counts unless its first use follows a `.`, or a word that may be its type.
        """
        assert function.body is not None, "only definitions are looked at"
        texts = self._texts[function.body.start - 1 : function.body.stop]
        before_first_use = dict(zip(texts[:0:-1], texts[-2::-1], strict=True))
        return any(
            name.isidentifier() and not is_builtin_name(name) and not function.scope.lookup(name)
            for name, before in before_first_use.items()
            if before != "." and (before in ("return", "else") or not before.isidentifier())
        )


def _is_plain_constant(variable: VariableSymbol) -> bool:
    """Say whether a variable is a `static const` that depends on no uniform or resource."""
    return variable.is_static_const and _is_constant(variable.initializer)


def _is_constant(expression: Expression | None) -> bool:
    match expression:
        case None | Literal() | NumberTable() | SizeOf():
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
