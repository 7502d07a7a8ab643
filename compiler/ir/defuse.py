"""Records which statements use which values, for a whole module."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from .calls import callee_of, instruction_operands, parse_call, value_of
from .module import IrFunction, Module
from .tokens import NAME, canonical, code_tokens, references, value_tokens

_DEBUG = "@llvm.dbg."
_USE_OR_LINE_END = re.compile(rf"[%@\n](?:(?<=\n)|{NAME}(?! *=))")


class DefUse:
    """The uses and users of every value: of each instruction, parameter and global variable."""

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
        """For each function, the instructions that call it."""
        return {name: ids for name, ids in self._calls.items() if not name.startswith(_DEBUG)}

    @cached_property
    def _debug_records(self) -> list[int]:
        """The `#dbg_` records, and the calls of `llvm.dbg` that older versions of LLVM write."""
        calls = [id for name, ids in self._calls.items() if name.startswith(_DEBUG) for id in ids]
        record_opcodes = [opcode for opcode in set(self.module.opcodes) if "#" in opcode]
        return self.instructions(record_opcodes) + calls

    def instructions(self, opcodes: Iterable[str]) -> list[int]:
        """Return the instructions that have one of the opcodes, in the order of the text."""
        wanted = set(opcodes)
        if not wanted:
            return []
        return [id for id, opcode in enumerate(self.module.opcodes) if opcode in wanted]

    @cached_property
    def _ambiguous(self) -> set[IrFunction]:
        """The functions in which a value has the name of a type."""
        functions = self.module.functions.values()
        return {
            function
            for function in functions
            if not function.values.keys().isdisjoint(self.module.types)
        }

    def uses(self, id: int) -> list[int]:
        """Return the values that an instruction or a debug record uses, once for each use."""
        function = self.module.function_of(id)
        return self._uses(function, id) if function and id > function.id else []

    def _uses(self, function: IrFunction, id: int) -> list[int]:
        code, variables = self.module.code[id], self.module.variables
        names = _value_names(code) if function in self._ambiguous else references(code)
        if self.module.leads[id]:  # The first name is the instruction's own result.
            names = names[1:]
        values = [function.values.get(name, variables.get(name)) for name in names]
        return [value for value in values if value is not None]

    def count_uses(self) -> Counter[int]:
        """Count the uses of each value, where possible without reading each instruction."""
        counts, variables = Counter[int](), self.module.variables
        for function in self.module.functions.values():
            if not self._is_plain(function):
                counts.update(value for id in function.body for value in self._uses(function, id))
            else:
                values, others = function.mentions
                counts.update(values + [variables[name] for name in others if name in variables])
        return counts

    @cached_property
    def opcodes(self) -> dict[int, str]:
        """The opcode of every instruction. Debug records are not instructions, and are left out."""
        records = set(self._debug_records)
        return {
            id: opcode
            for id, opcode in enumerate(self.module.opcodes)
            if opcode and id not in records
        }

    @cached_property
    def callees(self) -> dict[int, str]:
        """For each call, the function that it calls."""
        return {id: callee for callee, calls in self.callers.items() for id in calls}

    @cached_property
    def operands(self) -> dict[int, list[int]]:
        """For each instruction, the distinct values that it uses."""
        operands: dict[int, list[int]] = {}
        for function in self.module.functions.values():
            if self._is_plain(function):
                operands |= self._plain_operands(function)
            else:
                operands |= {id: [*dict.fromkeys(self._uses(function, id))] for id in function.body}
        return {id: operands[id] for id in self.opcodes}

    def _is_plain(self, function: IrFunction) -> bool:
        """Say whether each name in a function's text is a use, so that one search finds all."""
        return function not in self._ambiguous and _mentions_are_uses(function)

    def _plain_operands(self, function: IrFunction) -> dict[int, list[int]]:
        """Find the operands of all instructions of a function with one search of its text."""
        local, variables = function.values, self.module.variables
        lines: list[list[int]] = [[]]
        for name in _USE_OR_LINE_END.findall(function.text):
            if name == "\n":
                lines.append([])
            elif (value := local.get(name, variables.get(name))) is not None:
                lines[-1].append(value)
        distinct = (line if len(line) < 2 else [*dict.fromkeys(line)] for line in lines)
        return dict(zip(function.body, distinct, strict=False))

    @cached_property
    def users(self) -> dict[int, list[int]]:
        """For each value, the instructions that use it, in the order of the text."""
        users: dict[int, list[int]] = {}
        for id, operands in self.operands.items():
            for value in operands:
                users.setdefault(value, []).append(id)
        return users

    @cached_property
    def watchers(self) -> dict[int, list[int]]:
        """For each value, the debug records that mention it. They do not count as users."""
        watchers: dict[int, list[int]] = {}
        for record in sorted(self._debug_records):
            for name in _value_names(self.module.code[record]):
                if (value := self.module.resolve(name, record)) is not None:
                    watchers.setdefault(value, []).append(record)
        return watchers

    def arguments(self, id: int) -> list[int | None]:
        """Return the value of each operand of a call, store or select. A constant gives None."""
        text = self.module.code[id]
        call = parse_call(text)
        parts = call.arguments if call else instruction_operands(text)
        return [self.module.resolve(value_of(part), id) for part in parts]


def _mentions_are_uses(function: IrFunction) -> bool:
    """Return whether every name in the text is a use. Quoted names and strings can spoil that."""
    parts = function.text.split('"')
    quoted = "".join(parts[1::2]) + "".join([before[-1:] for before in parts[:-1:2]])
    return "%" not in quoted and "@" not in quoted


def _value_names(text: str) -> list[str]:
    """Return the names of values in an instruction, but not those of types, which look alike."""
    return [canonical(token.text) for token in value_tokens(code_tokens(text))]
