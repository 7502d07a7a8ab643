"""What each variable holds at the point of the code that is being followed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ..parsing.symbols import Storage, VariableSymbol
from ..parsing.syntax import TokenRange
from ..parsing.types import Bindings
from .recording import Recording
from .values import UNKNOWN, Data, Value, merge, shortened

Variables = dict[VariableSymbol, Value]


class Exit(NamedTuple):
    """A path that leaves early, by `return`, `break` or `continue`."""

    variables: Variables
    value: Value = UNKNOWN


class State:
    def __init__(self, recording: Recording, statics: Sequence[VariableSymbol]):
        self._recording = recording
        self._assigned: list[VariableSymbol] = []
        """Every variable that has been assigned to, in order, on whatever path."""
        self.statics = statics
        """The globals that any call may change."""
        self.variables: Variables | None = {}
        """This is None at a point that no path leads to."""
        self.initial: Variables = {}
        """The values that the globals have until something is assigned to them."""
        self.bindings: Bindings = {}
        """What the template parameters of the current function stand for."""

    def get(self, variable: VariableSymbol) -> Value | None:
        value = self.variables.get(variable) if self.variables else None
        return self.initial.get(variable) if value is None else value

    def set(self, variable: VariableSymbol, value: Value) -> None:
        if self.variables is not None:
            self.variables[variable] = value
            self._assigned.append(variable)

    @contextmanager
    def instance(self, bindings: Bindings) -> Iterator[None]:
        """Enter the instance of a template whose parameters stand for `bindings`."""
        outer, self.bindings = self.bindings, bindings
        yield
        self.bindings = outer

    def locals(self) -> Variables:
        held = (self.variables or {}).items()
        return {variable: value for variable, value in held if variable.storage == Storage.LOCAL}

    def moment(self) -> int:
        """Return a number that stands for the present, to give to `assigned_since` later."""
        return len(self._assigned)

    def assigned_since(self, moment: int) -> Iterable[VariableSymbol]:
        return dict.fromkeys(self._assigned[moment:])

    def forget_locals(self, since: int) -> None:
        """Drop the local variables of a call that began at a moment and has now ended."""
        assigned = self.assigned_since(since)
        self._assigned[since:] = [name for name in assigned if name.storage != Storage.LOCAL]
        for variable in assigned:
            if variable.storage == Storage.LOCAL and self.variables:
                self.variables.pop(variable, None)

    def fork(self) -> Variables | None:
        """Return a copy of the variables, for another path to go on with."""
        return None if self.variables is None else self.variables.copy()

    def meet(
        self,
        paths: Iterable[Variables | None],
        condition: Data,
        differing: Iterable[VariableSymbol],
        written: TokenRange,
    ) -> None:
        """Go on from the point where several paths come together. The first path is used up."""
        arriving = [path for path in paths if path is not None]
        self.variables = next(iter(arriving), None)
        for variable in differing if len(arriving) > 1 else ():
            values = [path.get(variable) for path in arriving]
            if present := [value for value in values if value is not None]:
                initial = self.initial.get(variable, present[-1])
                merged = merge([initial if value is None else value for value in values], condition)
                arriving[0][variable] = shortened(merged, self._recording, written)
