"""Which statements use which values, for a whole module."""

from functools import cached_property

from .blocks import OPCODE
from .calls import callee_of, instruction_operands, parse_call, value_of
from .module import Function, Module
from .tokens import REFERENCE, canonical, code_tokens, value_tokens


class DefUse:
    """Values are instructions, parameters and global variables."""

    def __init__(self, module: Module):
        self.module = module
        self.opcodes: dict[int, str] = {}
        self.operands: dict[int, list[int]] = {}
        self.watchers: dict[int, list[int]] = {}
        """The debug records that mention a value. They are not users."""
        self.callees: dict[int, str] = {}
        self.callers: dict[str, list[int]] = {}
        for function in module.functions.values():
            self._index(function)

    def _index(self, function: Function) -> None:
        module, opcodes, all_operands = self.module, self.opcodes, self.operands
        values, variables = function.values, module.variables
        ambiguous = not values.keys().isdisjoint(module.types)
        texts = module.code[function.id + 1 : function.end]
        for id, text, match in zip(function.body, texts, map(OPCODE.match, texts), strict=True):
            opcode = match and match[2]
            if not opcode:
                continue
            if opcode == "call" and not (callee := callee_of(text)).startswith("@llvm.dbg."):
                self.callees[id] = callee
                self.callers.setdefault(callee, []).append(id)
            elif opcode == "call" or opcode[0] == "#":
                self._watch(id)
                continue
            opcodes[id] = opcode
            operands = all_operands[id] = []
            # Strings come along, and name nothing.
            names = value_names(text) if ambiguous else REFERENCE.findall(text)
            for name in names[1:] if match and match[1] else names:
                value = values.get(name)
                if value is None:
                    name = canonical(name)
                    value = variables.get(name) if name[0] == "@" else values.get(name)
                if value is not None and value not in operands:
                    operands.append(value)

    @cached_property
    def users(self) -> dict[int, list[int]]:
        users: dict[int, list[int]] = {}
        for id, operands in self.operands.items():
            for value in operands:
                users.setdefault(value, []).append(id)
        return users

    def _watch(self, record: int) -> None:
        for name in value_names(self.module.code[record]):
            if (value := self.module.resolve(name, record)) is not None:
                self.watchers.setdefault(value, []).append(record)

    def arguments(self, id: int) -> list[int | None]:
        """The values at each place of a call, store, select or the like; None for a constant."""
        text = self.module.code[id]
        call = parse_call(text)
        parts = call.arguments if call else instruction_operands(text)
        return [self.module.resolve(value_of(part), id) for part in parts]


def value_names(text: str) -> list[str]:
    """The names in an instruction less those that stand for types, which are spelled alike."""
    return [canonical(token.text) for token in value_tokens(code_tokens(text))]
