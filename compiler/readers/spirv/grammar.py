"""Which operands of each instruction are ids, as the SPIR-V grammar in grammar.txt has it."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

_IDS = {"id", "id*", "written"}
_LITERALS = {"word", "word*", "string"}
_ALL = 1 << 16
"""No instruction has this many operands."""


class Form(NamedTuple):
    """The layout of one opcode's operands."""

    name: str
    """The opcode's name without its `Op`."""
    has_type: bool
    has_result: bool
    operands: tuple[str, ...]
    """The kind of each operand after the result: `id`, `written`, `word`, `string` or a mask.

    The last kind may end in `*`, and then it repeats.
    """
    leading_ids: int
    """How many operands are ids before the first that is not."""
    has_later_ids: bool
    """Whether an id can follow an operand that is not an id."""
    written: int | None
    """The position of the operand that the instruction writes through."""


class Grammar(NamedTuple):
    forms: dict[int, Form]
    masks: dict[str, dict[int, list[str]]]
    """For each kind of mask, the operands that follow it for each bit, the lowest first."""

    def ids(self, form: Form, words: Sequence[int]) -> Sequence[int]:
        """Return the ids among an instruction's operands."""
        return list(self._walk(form, words)) if form.has_later_ids else words[: form.leading_ids]

    def _walk(self, form: Form, words: Sequence[int]) -> Iterator[int]:
        """Yield the ids among operands where a string or a mask decides what follows."""
        pending = list(reversed(form.operands))
        for word in words:
            if not pending:
                return
            kind = pending[-1].rstrip("*")
            if kind == "string" and word >> 24:
                continue
            if not pending[-1].endswith("*"):
                pending.pop()
            if kind in ("id", "written"):
                yield word
            elif bits := self.masks.get(kind):
                for bit, kinds in reversed(bits.items()):
                    pending += reversed(kinds) if word & bit else ()


@cache
def grammar() -> Grammar:
    table = Grammar({}, {})
    with open(os.path.join(os.path.dirname(__file__), "grammar.txt"), encoding="ascii") as lines:
        rows = [line.split() for line in lines if not line.startswith("#")]
    for number, name, *kinds in rows:
        if number.startswith("0x"):
            table.masks.setdefault(name, {})[int(number, 16)] = kinds
        else:
            table.forms[int(number)] = _form(name, kinds)
    return table


def _form(name: str, kinds: list[str]) -> Form:
    has_type, has_result = "type" in kinds, "result" in kinds
    operands = tuple(kinds[has_type + has_result :])
    others = list(dropwhile(_IDS.__contains__, operands))
    leading_ids = len(operands) - len(others) if others else _ALL
    has_later_ids = not _LITERALS.issuperset(others)
    written = operands.index("written") if "written" in operands else None
    return Form(name, has_type, has_result, operands, leading_ids, has_later_ids, written)
