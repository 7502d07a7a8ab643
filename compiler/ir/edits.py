"""Stores the edits to a module, and gives the text of any statement at any step."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from .module import Module
from .tokens import references


class Edit(NamedTuple):
    """One change to one statement: an insertion, a replacement or an erasure."""

    id: int
    """A statement keeps its id through every edit, and a new statement gets a new id."""
    old: str
    """The text before the edit. It is empty for a new statement."""
    new: str
    """The text after the edit. It is empty for an erased statement."""
    anchor: int
    """The id of the original statement that is edited, or beside which the new one stands."""
    above: bool = False
    """Whether a new statement goes before its anchor."""


class History:
    """The edits that each step from 1 on makes to a module. The module itself never changes."""

    def __init__(self, module: Module, steps: Iterable[Iterable[Edit]] = ()):
        self.module = module
        self.versions: dict[int, list[tuple[int, str]]] = {}
        """For each edited statement, the steps that edit it, each with the text that it leaves."""
        self.inserted: dict[int, list[Edit]] = {}
        """For each anchor, the edits that create the new statements beside it."""
        self._anchors: dict[int, int] = {}
        for step, edits in enumerate(steps, 1):
            for edit in edits:
                if edit.id >= len(module.statements) and edit.id not in self.versions:
                    self.inserted.setdefault(edit.anchor, []).append(edit)
                    self._anchors[edit.id] = edit.anchor
                self.versions.setdefault(edit.id, []).append((step, edit.new))

    def text(self, id: int, step: int) -> str:
        """Return a statement's text after a step, or "" if the statement does not exist then."""
        for number, text in reversed(self.versions.get(id, ())):
            if number <= step:
                return text
        return "" if id in self._anchors else self.module.statements[id]

    def anchor(self, id: int) -> int:
        """Return the original statement beside which a new one stands, or else `id` itself."""
        return self._anchors.get(id, id)

    @cached_property
    def new_globals(self) -> dict[str, int]:
        """The id of each global variable that a step adds, by its name."""
        edits = (edit for edits in self.inserted.values() for edit in edits)
        return {references(edit.new)[0]: edit.id for edit in edits if edit.new.startswith("@")}

    @cached_property
    def order(self) -> list[int]:
        """The ids of all statements that exist at some step, in the order of the text."""
        order: list[int] = []
        start = 0
        for anchor, edits in sorted(self.inserted.items()):
            order += range(start, anchor)
            order += [edit.id for edit in edits if edit.above]
            order.append(anchor)
            order += [edit.id for edit in edits if not edit.above]
            start = anchor + 1
        order += range(start, len(self.module.statements))
        return order

    @cached_property
    def positions(self) -> list[int]:
        """For each statement, its position in `order`."""
        positions = [0] * len(self.order)
        for position, id in enumerate(self.order):
            positions[id] = position
        return positions

    def texts(self, step: int) -> list[str]:
        """Return the module after a step, as one text for each entry of `order`."""
        texts = self.module.statements + [""] * len(self._anchors)
        for id in self.versions:
            texts[id] = self.text(id, step)
        for anchor, edits in self.inserted.items():
            follows = any(texts[edit.id] for edit in edits if not edit.above)
            if follows and texts[anchor] and not texts[anchor].endswith("\n"):
                texts[anchor] += self.module.newline
        return [texts[id] for id in self.order]
