"""What each variable holds at the point of the code that is being followed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..parsing.symbols import Bindings, Storage, VariableSymbol
from .graph import Graph
from .values import UNKNOWN, Data, Value, merge, shortened

Variables = dict[VariableSymbol, Value]


class Exit(NamedTuple):
    """A path that leaves early, by return, break or continue."""

    variables: Variables
    value: Value = UNKNOWN


class State:
    def __init__(self, graph: Graph, statics: Sequence[VariableSymbol]):
        self._graph = graph
        self._assigned: list[VariableSymbol] = []
        """In order, on whatever path."""
        self.statics = statics
        """The globals that any call may change."""
        self.variables: Variables | None = {}
        """None where no path leads."""
        self.initial: Variables = {}
        """The globals, as they are until something is assigned to them."""
        self.bindings: Bindings = {}
        """What the template parameters of the current function stand for."""

    def get(self, variable: VariableSymbol) -> Value | None:
        own = self.variables.get(variable) if self.variables else None
        return self.initial.get(variable) if own is None else own

    def set(self, variable: VariableSymbol, value: Value) -> None:
        if self.variables is not None:
            self.variables[variable] = value
            self._assigned.append(variable)

    def mark(self) -> int:
        """This moment, for `assigned_since`."""
        return len(self._assigned)

    def assigned_since(self, mark: int) -> Iterable[VariableSymbol]:
        return dict.fromkeys(self._assigned[mark:])

    def forget_locals(self, since: int) -> None:
        """At the end of a call."""
        assigned = self.assigned_since(since)
        self._assigned[since:] = [own for own in assigned if own.storage != Storage.LOCAL]
        for variable in assigned:
            if variable.storage == Storage.LOCAL and self.variables:
                self.variables.pop(variable, None)

    def fork(self) -> Variables | None:
        """The variables as they are now, for another path."""
        return None if self.variables is None else self.variables.copy()

    def meet(
        self,
        paths: Iterable[Variables | None],
        condition: Data,
        differing: Iterable[VariableSymbol],
        at: int,
    ) -> None:
        """Go on from where the paths come together. The first of them is used up."""
        arriving = [path for path in paths if path is not None]
        self.variables = next(iter(arriving), None)
        for variable in differing if len(arriving) > 1 else ():
            values = [path.get(variable) for path in arriving]
            if present := [own for own in values if own is not None]:
                initial = self.initial.get(variable, present[-1])
                merged = merge([initial if own is None else own for own in values], condition)
                arriving[0][variable] = shortened(merged, self._graph, at)
