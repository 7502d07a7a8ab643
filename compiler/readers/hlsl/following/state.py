"""What each variable holds at the point of the code that is being followed."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..parsing.declarations import Unit
from ..parsing.symbols import Bindings, Storage, VariableSymbol
from .values import UNKNOWN, Data, Value, merge

Variables = dict[VariableSymbol, Value]


class Exit(NamedTuple):
    """A path that leaves early, by return, break or continue."""

    variables: Variables
    value: Value = UNKNOWN


class State:
    def __init__(self, unit: Unit):
        variables = (own for own in unit.globals if isinstance(own, VariableSymbol))
        self.statics = [
            own
            for own in variables
            if own.storage == Storage.STATIC and "const" not in own.qualifiers
        ]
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

    def forget_locals(self, but: Collection[VariableSymbol]) -> None:
        """At the end of a call."""
        if self.variables is not None:
            kept = self.variables.items()
            self.variables = {v: own for v, own in kept if v in but or v.storage != Storage.LOCAL}

    def fork(self) -> Variables | None:
        """The variables as they are now, for another path."""
        return None if self.variables is None else dict(self.variables)

    def meet(self, paths: Iterable[Variables | None], condition: Data) -> None:
        """Go on from where the paths come together."""
        arriving = [path for path in paths if path is not None]
        if len(arriving) <= 1:
            self.variables = next(iter(arriving), None)
            return
        met: Variables = {}
        for path in arriving:
            met |= path
        for variable, last in met.items():
            initial = self.initial.get(variable, last)
            met[variable] = merge([path.get(variable, initial) for path in arriving], condition)
        self.variables = met
