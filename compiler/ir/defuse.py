"""Which statements use which values, for a whole module."""

from collections.abc import Iterable
from functools import cached_property

from .blocks import head
from .calls import callee_of, instruction_operands, parse_call, value_of
from .module import Function, Module
from .tokens import canonical, code_tokens, value_tokens


class DefUse:
    """Values are instructions, parameters and global variables."""

    def __init__(self, module: Module):
        self.module = module
        self.mentions = list(module.mentions)
        self.callees: dict[int, str] = {}
        self.callers: dict[str, list[int]] = {}
        self._debug_records = self.instructions(op for op in set(module.opcodes) if "#" in op)
        for id in self.instructions(["call"]):
            if (callee := callee_of(module.code[id])).startswith("@llvm.dbg."):
                self._debug_records.append(id)
            else:
                self.callees[id] = callee
                self.callers.setdefault(callee, []).append(id)
        for function in module.functions.values():
            if not function.values.keys().isdisjoint(module.types):
                self._tell_values_from_types(function)

    def instructions(self, opcodes: Iterable[str]) -> list[int]:
        """Those that have one of the opcodes, in the order of the text."""
        wanted = set(opcodes)
        return [id for id, own in enumerate(self.module.opcodes) if own in wanted] if wanted else []

    def _tell_values_from_types(self, function: Function) -> None:
        for id in function.body:
            names = operand_names(self.module.code[id])
            self.mentions[id] = tuple(self.module.resolve(name, id) for name in names)

    @cached_property
    def opcodes(self) -> dict[int, str]:
        """Of every instruction. A debug record is none."""
        records = set(self._debug_records)
        return {id: own for id, own in enumerate(self.module.opcodes) if own and id not in records}

    @cached_property
    def operands(self) -> dict[int, list[int]]:
        """The values that each instruction uses, each once."""
        return {
            id: [value for value in dict.fromkeys(self.mentions[id]) if value is not None]
            for id in self.opcodes
        }

    @cached_property
    def users(self) -> dict[int, list[int]]:
        users: dict[int, list[int]] = {}
        for id, operands in self.operands.items():
            for value in operands:
                users.setdefault(value, []).append(id)
        return users

    @cached_property
    def watchers(self) -> dict[int, list[int]]:
        """The debug records that mention a value. They are not users."""
        watchers: dict[int, list[int]] = {}
        for record in sorted(self._debug_records):
            for name in value_names(self.module.code[record]):
                if (value := self.module.resolve(name, record)) is not None:
                    watchers.setdefault(value, []).append(record)
        return watchers

    def arguments(self, id: int) -> list[int | None]:
        """The values at each place of a call, store, select or the like; None for a constant."""
        text = self.module.code[id]
        call = parse_call(text)
        parts = call.arguments if call else instruction_operands(text)
        return [self.module.resolve(value_of(part), id) for part in parts]


def value_names(text: str) -> list[str]:
    """The names in an instruction less those that stand for types, which are spelled alike."""
    return [canonical(token.text) for token in value_tokens(code_tokens(text))]


def operand_names(text: str) -> list[str]:
    """Likewise, less the instruction's own."""
    names = value_names(text)
    return names[1:] if head(text)[0] else names
