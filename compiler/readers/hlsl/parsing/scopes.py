"""Defines a scope, and looks names up in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .types import HlslType

if TYPE_CHECKING:
    from .symbols import Function, Symbol


class Scope:
    """The names that a namespace, a struct, a function or a block declares."""

    def __init__(self, parent: Scope | None = None, namespace: str = "", at: int = 0):
        self.parent = parent
        self.at = at
        """For a namespace or a struct, the index of a token where the scope was opened."""
        self.namespace = namespace
        """If the scope is a namespace, this is its full name, such as `a::b::`."""
        self.names: dict[str, Symbol] = {}
        self.also: list[Scope] = []
        """The scopes whose names `using namespace` or a base class makes visible in this scope."""
        self.brought_in: set[str] = set()
        """The names that a `using` declaration takes from another scope."""
        self.is_in_template: bool = parent is not None and parent.is_in_template

    def continued(self, parent: Scope | None, at: int) -> Scope:
        """Return a copy of a namespace, to which a later layer can add."""
        copy = Scope(parent, self.namespace, at)
        copy.names, copy.also, copy.brought_in = dict(self.names), [*self.also], {*self.brought_in}
        return copy

    def member(self, name: str) -> Symbol | None:
        """Return the symbol for `scope::name`. Unlike `lookup`, this ignores the outer scopes."""
        scopes = [self]
        for scope in scopes:
            if name in scope.names:
                symbol = scope.names[name]
                is_used = scope is not self and scope.namespace and isinstance(symbol, list)
                return self._overloads_in_used_namespaces(name) if is_used else symbol
            scopes += [other for other in scope.also if other not in scopes]
        return None

    def _overloads_in_used_namespaces(self, name: str) -> list[Function]:
        """Return the functions that `using namespace` makes visible. None of them hides another."""
        overloads: list[Function] = []
        scopes = [self]
        for scope in scopes:
            scopes += [other for other in scope.also if other.namespace and other not in scopes]
            if scope is not self and isinstance(symbol := scope.names.get(name), list):
                overloads += symbol
        return overloads

    def find(self, path: Sequence[str]) -> Symbol | None:
        """Return the symbol for a name such as `a::b`. An empty first part is the global scope."""
        symbol = self.lookup(path[0]) if path[0] else self._outermost()
        for name in path[1:]:
            inner = scope_of(symbol)
            symbol = inner.member(name) if inner else None
        return symbol

    def lookup(self, name: str) -> Symbol | None:
        """Return a name's innermost symbol. For a function, add the overloads of outer scopes."""
        overloads: list[Function] = []
        scope: Scope | None = self
        while scope:
            symbol = scope.member(name) if scope.also else scope.names.get(name)
            if isinstance(symbol, list):
                overloads += symbol
                if scope.also and name in scope.names:
                    overloads += scope._overloads_in_used_namespaces(name)
            elif symbol is not None and not overloads:
                return symbol
            scope = scope.parent
        return overloads or None

    def enclosing_namespace(self) -> str:
        """Return the full name of the innermost namespace that holds this scope, if any does."""
        return self.namespace or (self.parent.enclosing_namespace() if self.parent else "")

    def visible_names(self, with_functions: bool) -> Iterator[str]:
        scope: Scope | None = self
        while scope:
            for name, symbol in scope.names.items():
                if with_functions or not isinstance(symbol, list):
                    yield name
            scope = scope.parent

    def _outermost(self) -> Scope:
        return self.parent._outermost() if self.parent else self


def scope_of(symbol: Symbol | None) -> Scope | None:
    """Return the scope that `::` after a symbol leads into."""
    if isinstance(symbol, HlslType):
        return symbol.struct.scope if symbol.struct else symbol.enumerators
    return symbol if isinstance(symbol, Scope) else None
