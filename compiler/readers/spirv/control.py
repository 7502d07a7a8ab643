"""A binary's control flow, backward, and the instructions that may store to each variable."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .flow import base_of
from .words import Binary, Instruction

_BRANCHES = ("Branch", "BranchConditional", "Switch")


class Writer(NamedTuple):
    """A store, a copy, or a call that is given the pointer."""

    instruction: Instruction
    operand: int
    """Which of its ids the pointer is."""


class Control:
    """A point of the code is an instruction's place, or a function's exit."""

    def __init__(self, binary: Binary):
        self._binary = binary

    @staticmethod
    def exit_of(function: int) -> int:
        return -function

    def function_at(self, point: int) -> int:
        return -point if point < 0 else self._functions[point]

    @cached_property
    def _functions(self) -> dict[int, int]:
        return {own.at: id for id, code in self._binary.functions.items() for own in code}

    @cached_property
    def predecessors(self) -> dict[int, list[int]]:
        """The points that may come just before each. A function's start is not listed."""
        earlier: dict[int, list[int]] = {}
        for function, code in self._binary.functions.items():
            labels = {own.result: own.at for own in code if own.op == "Label"}
            earlier |= {at: [] for at in list(labels.values())[1:]}
            for before, own in pairwise(code):
                earlier.setdefault(own.at, [before.at])
            for own in code:
                for label in labels.keys() & own.words if own.op in _BRANCHES else ():
                    earlier.setdefault(labels[label], []).append(own.at)
            earlier[self.exit_of(function)] = [own.at for own in code if "Return" in own.op]
        return earlier

    @cached_property
    def writers(self) -> dict[int, dict[int, list[Writer]]]:
        """For each variable or parameter, by point."""
        writers: dict[int, dict[int, list[Writer]]] = {}
        for code in self._binary.functions.values():
            for own in code:
                for operand in self._written_operands(own):
                    base = base_of(self._binary, own.ids[operand])[0]
                    writers.setdefault(base, {}).setdefault(own.at, []).append(Writer(own, operand))
        return writers

    def _written_operands(self, instruction: Instruction) -> range:
        ids = instruction.ids
        if len(ids) < 2:
            return range(0)
        if instruction.op == "FunctionCall":
            return range(1, min(len(ids), len(self._binary.parameters.get(ids[0], ())) + 1))
        return range(1 if instruction.op.startswith(("Store", "CopyMemory")) else 0)
