"""The control flow of one function: its blocks in order, its loops, and what each branch decides.

A block is known by its position in the order. The position after the last is the function's exit.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..binary import Binary
from ..constants import Constants
from ..instructions import Instruction

_RETURNS = ("Return", "ReturnValue")
_MERGES = ("SelectionMerge", "LoopMerge")


class BlockLoop(NamedTuple):
    header: int
    latch: int
    """The block that branches back to the header."""
    merge: int
    """The first block after the loop. The body is all that lies between the header and it."""


class Blocks:
    """The basic blocks of a function in structured order, with the edges between them."""

    def __init__(self, binary: Binary, constants: Constants, function: int):
        self._binary, self._constants = binary, constants
        by_label = _split(binary.functions[function])
        targets = {label: self._targets(code[-1]) for label, code in by_label.items()}
        labels = _structured_order(by_label, targets)
        self.code = [by_label[label] for label in labels]
        self.exit = len(labels)
        self.position = {label: position for position, label in enumerate(labels)}
        self.successors: list[list[int]] = [[] for _ in labels]
        """The later blocks to which each block branches. A block that never runs has none."""
        self.predecessors: list[list[int]] = [[] for _ in range(self.exit + 1)]
        self.loops: dict[int, BlockLoop] = {}
        """The loops that can repeat, by their headers."""
        for block, label in enumerate(labels):
            if block == 0 or self.predecessors[block]:
                self._connect(block, [self.position[target] for target in targets[label]])
        self._deciders: dict[tuple[int, tuple[int | None, ...]], list[int]] = {}

    def _targets(self, terminator: Instruction) -> list[int]:
        """Return the labels that a terminator can branch to. A constant condition has only one."""
        words = terminator.words
        match terminator.op:
            case "Branch":
                return [words[0]]
            case "BranchConditional":
                condition = self._constants.literal(words[0])
                return list(words[1:3]) if condition is None else [words[1 if condition else 2]]
            case "Switch":
                selector_type = self._binary.definitions[self._binary.definitions[words[0]].type]
                stride = 3 if selector_type.words[0] > 32 else 2
                return list(words[1::stride])
        return []

    def _connect(self, block: int, targets: list[int]) -> None:
        """Record a block's edges. An edge back to a loop's header records the loop instead."""
        if self.code[block][-1].op in _RETURNS:
            targets = [self.exit]
        for target in dict.fromkeys(targets):
            if target > block:
                self.successors[block].append(target)
                self.predecessors[target].append(block)
            elif merges := _merge_labels(self.code[target]):
                self.loops[target] = BlockLoop(target, block, self.position[merges[0]])

    def deciders(self, block: int, outcomes: tuple[int | None, ...]) -> list[int]:
        """Return the blocks whose branches choose among the edges into `block`.

        `outcomes` has a number for each predecessor. A branch that only chooses between edges
        with equal numbers decides nothing, and an edge with None is ignored.
        """
        if (block, outcomes) not in self._deciders:
            ways = zip(self.predecessors[block], outcomes, strict=True)
            edges = {(source, block): outcome for source, outcome in ways if outcome is not None}
            for loop in self.loops.values():  # A further iteration may take any exit of the loop.
                if loop.merge <= block and any(loop.header <= way < loop.merge for way, _ in edges):
                    edges[loop.latch, loop.header] = len(outcomes)
            self._deciders[block, outcomes] = self._choosing_among(edges, 0)
        return self._deciders[block, outcomes]

    def exits(self, loop: BlockLoop) -> list[int]:
        """Return the blocks whose branches choose between iterating again and leaving a loop."""
        edges = {(source, loop.merge): 0 for source in self.predecessors[loop.merge]}
        return self._choosing_among({**edges, (loop.latch, loop.header): 1}, loop.header)

    def _choosing_among(self, edges: Mapping[tuple[int, int], int], first: int) -> list[int]:
        """Return the blocks whose branches decide which of the edges is taken.

        The search goes backwards from the edges until all paths have met.
        """
        outcomes: dict[int, set[int]] = {}
        for (source, _), outcome in edges.items():
            outcomes.setdefault(source, set()).add(outcome)
        deciders = []
        for block in range(max(outcomes, default=-1), first - 1, -1):
            if (ahead := outcomes.pop(block, None)) is None:
                continue
            if len(ahead) > 1:
                deciders.append(block)
            if not outcomes:
                break
            outcome = ahead.pop() if len(ahead) == 1 else -1 - block
            for source in self.predecessors[block]:
                outcomes.setdefault(source, set()).add(outcome)
        return deciders[::-1]

    @cached_property
    def guards(self) -> list[list[int]]:
        """For each block, the blocks on whose branches it is control dependent."""
        successors = [list(targets) for targets in self.successors]
        for loop in self.loops.values():
            if loop.merge > loop.latch:
                successors[loop.latch].append(loop.merge)
        post_dominator = [self.exit] * (self.exit + 1)
        guards: list[list[int]] = [[] for _ in self.code]
        for block in reversed(range(self.exit)):
            ways = set(successors[block])
            while len(ways) > 1:
                ways.remove(guarded := min(ways))
                guards[guarded].append(block)
                ways.add(post_dominator[guarded])
            post_dominator[block] = min(ways, default=self.exit)
        return guards

    def body(self, loop: BlockLoop) -> Iterator[Instruction]:
        for code in self.code[loop.header : loop.merge]:
            yield from code

    def escaping(self, loop: BlockLoop) -> list[int]:
        """Return the ids that a loop computes and that are used after it."""
        results = (instruction.result for instruction in self.body(loop) if instruction.type)
        return [result for result in results if self._last_uses.get(result, 0) >= loop.merge]

    @cached_property
    def _last_uses(self) -> dict[int, int]:
        return {
            id: block
            for block, code in enumerate(self.code)
            for instruction in code
            for id in instruction.ids
        }


def _split(code: Sequence[Instruction]) -> dict[int, list[Instruction]]:
    """Return the blocks by their labels. Code before the first label is a block too."""
    blocks: dict[int, list[Instruction]] = {}
    label = 0
    for instruction in code:
        if instruction.op == "Label":
            label = instruction.result
        if instruction.op != "FunctionParameter":
            blocks.setdefault(label, []).append(instruction)
    return blocks


def _merge_labels(code: Sequence[Instruction]) -> Sequence[int]:
    """Return the merge block that a header names, and then its continue target if it has one."""
    return code[-2].ids if len(code) > 1 and code[-2].op in _MERGES else ()


def _structured_order(
    blocks: Mapping[int, Sequence[Instruction]], targets: Mapping[int, Sequence[int]]
) -> list[int]:
    """Return a reverse postorder in which each construct comes whole before its merge block."""
    finished, seen = [], set()
    pending = [(label, False) for label in list(blocks)[:1]]
    while pending:
        label, is_finished = pending.pop()
        if is_finished:
            finished.append(label)
        elif label not in seen:
            seen.add(label)
            following = [*targets[label], *reversed(_merge_labels(blocks[label]))]
            pending += [(label, True), *((target, False) for target in following)]
    return finished[::-1]
