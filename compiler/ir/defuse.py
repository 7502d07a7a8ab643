"""Which statements use which values, for a whole module."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from .blocks import head
from .calls import callee_of, instruction_operands, parse_call, value_of
from .module import Function, Module
from .tokens import canonical, code_tokens, references, value_tokens

_DEBUG = "@llvm.dbg."


class DefUse:
    """Values are instructions, parameters and global variables."""

    def __init__(self, module: Module):
        self.module = module

    @cached_property
    def _calls(self) -> dict[str, list[int]]:
        calls: dict[str, list[int]] = {}
        for id in self.instructions(["call"]):
            calls.setdefault(callee_of(self.module.code[id]), []).append(id)
        return calls

    @cached_property
    def callers(self) -> dict[str, list[int]]:
        """The calls of each function."""
        return {name: ids for name, ids in self._calls.items() if not name.startswith(_DEBUG)}

    @cached_property
    def _debug_records(self) -> list[int]:
        calls = [id for name, ids in self._calls.items() if name.startswith(_DEBUG) for id in ids]
        return self.instructions(own for own in set(self.module.opcodes) if "#" in own) + calls

    def instructions(self, opcodes: Iterable[str]) -> list[int]:
        """Those that have one of the opcodes, in the order of the text."""
        wanted = set(opcodes)
        return [id for id, own in enumerate(self.module.opcodes) if own in wanted] if wanted else []

    @cached_property
    def _ambiguous(self) -> set[Function]:
        """The functions in which a value has the name of a type."""
        functions = self.module.functions.values()
        return {own for own in functions if not own.values.keys().isdisjoint(self.module.types)}

    def uses(self, id: int) -> list[int]:
        """The values that an instruction or a debug record uses, each as often as it does."""
        function = self.module.function_of(id)
        return self._uses(function, id) if function and id > function.id else []

    def _uses(self, function: Function, id: int) -> list[int]:
        code, variables = self.module.code[id], self.module.variables
        names = value_names(code) if function in self._ambiguous else references(code)
        names = names[1:] if self.module.leads[id] else names
        values = [function.values.get(name, variables.get(name)) for name in names]
        return [value for value in values if value is not None]

    def count_uses(self) -> Counter[int]:
        """How often each value is in `uses`. Most functions need no look at each instruction."""
        counts, variables = Counter[int](), self.module.variables
        for function in self.module.functions.values():
            if function in self._ambiguous or not _mentions_are_uses(function):
                counts.update(own for id in function.body for own in self._uses(function, id))
            else:
                values, others = function.mentions
                counts.update(values + [variables[name] for name in others if name in variables])
        return counts

    @cached_property
    def opcodes(self) -> dict[int, str]:
        """Of every instruction. A debug record is none."""
        records = set(self._debug_records)
        return {id: own for id, own in enumerate(self.module.opcodes) if own and id not in records}

    @cached_property
    def callees(self) -> dict[int, str]:
        return {id: callee for callee, calls in self.callers.items() for id in calls}

    @cached_property
    def operands(self) -> dict[int, list[int]]:
        """The values that each instruction uses, each once."""
        return {
            id: list(dict.fromkeys(self._uses(function, id)))
            for function in self.module.functions.values()
            for id in function.body
            if id in self.opcodes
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


def _mentions_are_uses(function: Function) -> bool:
    """Not so with quoted names, or strings that hold something like a name."""
    parts = function.text.split('"')
    quoted = "".join(parts[1::2]) + "".join([before[-1:] for before in parts[:-1:2]])
    return "%" not in quoted and "@" not in quoted


def value_names(text: str) -> list[str]:
    """The names in an instruction less those that stand for types, which are spelled alike."""
    return [canonical(token.text) for token in value_tokens(code_tokens(text))]


def operand_names(text: str) -> list[str]:
    """Likewise, less the instruction's own."""
    names = value_names(text)
    return names[1:] if head(text)[0] else names
