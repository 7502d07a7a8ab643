"""Which operands of each instruction are ids, as the SPIR-V grammar in grammar.txt has it."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple


class Form(NamedTuple):
    name: str
    """Less its `Op`."""
    has_type: bool
    has_result: bool
    operands: tuple[str, ...]
    """The kinds of those after the result: `id`, `written`, `word`, `string` or a mask's name.

    The last may end in `*`, and then repeats.
    """
    only_ids: bool
    written: int | None
    """The place of the operand that it writes through."""


class Grammar(NamedTuple):
    forms: dict[int, Form]
    masks: dict[str, dict[int, list[str]]]
    """For each kind of mask, the operands that follow it for each bit, the lowest first."""

    def ids(self, form: Form, words: Sequence[int]) -> Sequence[int]:
        """The ids among an instruction's operands."""
        return words if form.only_ids else list(self._walk(form, words))

    def _walk(self, form: Form, words: Sequence[int]) -> Iterator[int]:
        pending, at = list(reversed(form.operands)), 0
        while pending and at < len(words):
            kind, word = pending[-1].rstrip("*"), words[at]
            at += 1
            if kind == "string" and word >> 24:
                continue
            if not pending[-1].endswith("*"):
                pending.pop()
            if kind in ("id", "written"):
                yield word
            elif bits := self.masks.get(kind):
                following = [own for bit, kinds in bits.items() if word & bit for own in kinds]
                pending += reversed(following)


@cache
def grammar() -> Grammar:
    found = Grammar({}, {})
    with open(os.path.join(os.path.dirname(__file__), "grammar.txt"), encoding="ascii") as table:
        rows = [line.split() for line in table if not line.startswith("#")]
    for number, name, *kinds in rows:
        if number.startswith("0x"):
            found.masks.setdefault(name, {})[int(number, 16)] = kinds
            continue
        has_type, has_result = "type" in kinds, "result" in kinds
        operands = tuple(kinds[has_type + has_result :])
        only_ids = {"id", "id*", "written"}.issuperset(operands)
        written = operands.index("written") if "written" in operands else None
        found.forms[int(number)] = Form(name, has_type, has_result, operands, only_ids, written)
    return found
