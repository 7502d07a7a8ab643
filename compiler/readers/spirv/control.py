"""A binary's control flow, backward, and the instructions that may store to each variable."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from .binary import Binary
from .flow import base_of
from .instructions import Instruction

_BRANCHES = ("Branch", "BranchConditional", "Switch")


class Writer(NamedTuple):
    """A store, a copy, or a call that is given the pointer."""

    instruction: Instruction
    operand: int
    """Which of its ids the pointer is."""


def _place(writer: Writer) -> int:
    return writer.instruction.at


class Control:
    """A point of the code is an instruction's place, or a function's exit."""

    def __init__(self, binary: Binary):
        self._binary = binary

    @staticmethod
    def exit_of(function: int) -> int:
        return -function

    def function_at(self, point: int) -> int:
        return -point if point < 0 else self._block_at(point).function

    def _block_at(self, point: int) -> Instruction:
        return self._starts[bisect_right(self._starts, point, key=attrgetter("at")) - 1]

    @cached_property
    def _starts(self) -> list[Instruction]:
        """Of the blocks, in order. A function's first block starts with its parameters."""
        starts = []
        for code in self._binary.functions.values():
            starts += code[:1] + [own for own in code if own.op == "Label"][1:]
        return starts

    @cached_property
    def _branches(self) -> dict[int, list[int]]:
        """The points that lead to each exit, and to each block but a function's first."""
        earlier: dict[int, list[int]] = {}
        for function, code in self._binary.functions.items():
            labels = {own.result: own.at for own in code if own.op == "Label"}
            earlier |= {at: [] for at in list(labels.values())[1:]}
            for own in code:
                for word in own.words if own.op in _BRANCHES else ():
                    if labels.get(word) in earlier:
                        earlier[labels[word]].append(own.at)
            earlier[self.exit_of(function)] = [own.at for own in code if "Return" in own.op]
        return earlier

    def predecessors(self, point: int) -> list[int] | None:
        """The points that lead to a point's block. None for a function's first."""
        return self._branches.get(point if point < 0 else self._block_at(point).at)

    def last_writers(self, variable: int, point: int) -> list[Writer]:
        """Those of the last instruction before a point, in its block, that may store to it."""
        writers = self.writers.get(variable, [])
        end = bisect_left(writers, point, key=_place)
        if not end or _place(writers[end - 1]) < self._block_at(point).at:
            return []
        return writers[bisect_left(writers, _place(writers[end - 1]), key=_place) : end]

    @cached_property
    def writers(self) -> dict[int, list[Writer]]:
        """For each variable or parameter, in order."""
        writers: dict[int, list[Writer]] = {}
        for code in self._binary.functions.values():
            for own in code:
                for operand in self._written_operands(own):
                    base = base_of(self._binary, own.ids[operand])[0]
                    writers.setdefault(base, []).append(Writer(own, operand))
        return writers

    def _written_operands(self, instruction: Instruction) -> range:
        ids = instruction.ids
        if len(ids) < 2:
            return range(0)
        if instruction.op == "FunctionCall":
            return range(1, min(len(ids), len(self._binary.parameters.get(ids[0], ())) + 1))
        return range(1 if instruction.op.startswith(("Store", "CopyMemory")) else 0)
