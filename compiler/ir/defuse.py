"""Which statements use which values, for a whole module."""

from collections.abc import Callable, Iterable
from functools import cached_property

from .blocks import head
from .calls import callee_of, instruction_operands, parse_call, value_of
from .module import Function, Module
from .tokens import REFERENCE, canonical, code_tokens, value_tokens


class DefUse:
    """Values are instructions, parameters and global variables."""

    def __init__(self, module: Module):
        self.module = module
        self.callers: dict[str, list[int]] = {}
        self._debug_records = self.instructions(op for op in set(module.opcodes) if "#" in op)
        for id in self.instructions(["call"]):
            self.callers.setdefault(callee_of(module.code[id]), []).append(id)
        for callee in [name for name in self.callers if name.startswith("@llvm.dbg.")]:
            self._debug_records += self.callers.pop(callee)

    def instructions(self, opcodes: Iterable[str]) -> list[int]:
        """Those that have one of the opcodes, in the order of the text."""
        wanted = set(opcodes)
        return [id for id, own in enumerate(self.module.opcodes) if own in wanted] if wanted else []

    def names_reader(self, function: Function) -> Callable[[str], list[str]]:
        """What finds the names in its statements. Strings may come along, and name nothing."""
        return value_names if function in self._ambiguous else REFERENCE.findall

    @cached_property
    def _ambiguous(self) -> set[Function]:
        """The functions in which a value has the name of a type."""
        functions = self.module.functions.values()
        return {own for own in functions if not own.values.keys().isdisjoint(self.module.types)}

    def values_named(self, names: Iterable[str], function: Function) -> list[int]:
        """Each once, in the order given."""
        values: dict[int, None] = {}
        for name in names:
            if (value := function.values.get(name)) is None:
                name = canonical(name)
                value = (self.module.variables if name[0] == "@" else function.values).get(name)
            if value is not None:
                values[value] = None
        return list(values)

    def operands_of(self, id: int) -> list[int]:
        """As `operands` has them, without that index. Only an instruction has any."""
        function = self.module.function_of(id)
        return self._operands(function, id) if function and id > function.id else []

    def _operands(self, function: Function, id: int) -> list[int]:
        names = self.names_reader(function)(self.module.code[id])
        return self.values_named(names[1:] if self.module.leads[id] else names, function)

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
            id: self._operands(function, id)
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


def value_names(text: str) -> list[str]:
    """The names in an instruction less those that stand for types, which are spelled alike."""
    return [canonical(token.text) for token in value_tokens(code_tokens(text))]


def operand_names(text: str) -> list[str]:
    """Likewise, less the instruction's own."""
    names = value_names(text)
    return names[1:] if head(text)[0] else names
