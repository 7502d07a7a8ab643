"""Spells a statement as an expression of HLSL, given what to call the values that it uses."""

import re
from collections.abc import Callable, Collection

from ..ir.tokens import references
from ..lowering.code import Code
from ..model.heap import COUNTER_SUFFIX
from ..model.program import Program
from . import words
from .fields import CONSTANT_OFFSET, field_of
from .instructions import read_instruction, spell_call, spell_operation
from .parts import Part, accessed_by, operands_of, part_of

ELSEWHERE = "⋯"
"""Stands for a nameless value that is not in the slice."""
_DEEPEST = 12
_LONGEST_CONSTANT = 200
_BY_BYTES = re.compile(r"getelementptr[a-z ]* i8,")
_NUMBERED = re.compile(r"(?:\.\d+|\.earlier)+$")
"""Tells apart the values of one variable, in IR that we have written ourselves."""


class Speller:
    def __init__(
        self, code: Code, program: Program, hidden: Collection[int], reference: Callable[[int], str]
    ):
        """Pointers and the `hidden` values are spelled out where they are used."""
        self._code, self._flow, self._module = code, code.shader.flow, code.shader.module
        self._hlsl = program.hlsl.text if program.hlsl else ""
        self._is_ours = program.compiler is None or program.is_approximate
        self._hidden = hidden
        self._reference = reference
        self._under_way: list[int] = []

    def unnumbered(self, name: str) -> str:
        return _NUMBERED.sub("", name) if self._is_ours else name

    def written(self, id: int) -> str:
        """The name that a person gave to an instruction's value, if any."""
        return self.unnumbered(words.name_in(self._module.code[id]))

    def operand(self, value: str, user: int, inner: Collection[int] = ()) -> str:
        if not value.startswith(("%", "@")) and "@" in value and (variables := references(value)):
            offset = CONSTANT_OFFSET.search(value)
            place = f"byte {offset[1]}" if offset else ELSEWHERE
            return f"{words.demangled(variables[-1])}[{place}]"
        if not value.startswith(("%", "@")):
            return words.constant(value) if len(value) < _LONGEST_CONSTANT else ELSEWHERE
        id = self._module.resolve(value, user)
        if id is None or user in self._under_way or len(self._under_way) > _DEEPEST:
            return ELSEWHERE
        self._under_way.append(user)
        is_inline = id in inner or id in self._hidden or part_of(self._code, id) == Part.PLUMBING
        spelled = self.expression(id, inner) if is_inline else self._reference(id)
        self._under_way.pop()
        return spelled

    def expression(self, id: int, inner: Collection[int] = (), text: str = "") -> str:
        """The values in `inner` are spelled out too. `text` is the statement at some step."""
        code, text = self._code, text or self._module.code[id]
        _, opcode, callee, values = read_instruction(text)
        if opcode == "load" and part_of(code, id) == Part.PLUMBING:
            parked = (v for store in operands_of(code, id) for v in operands_of(code, store))
            return next(map(self._reference, parked), ELSEWHERE)
        given = [self.operand(value, id, inner) for value in values]
        if callee:
            return self._call(id, callee, values, given)
        if not given:
            return opcode
        if opcode == "getelementptr":
            return self._member(id, given)
        is_access = opcode in ("load", "store")
        if is_access and (field := field_of(code, self._hlsl, id, values[-1], text)):
            given[-1] = self.operand(field.pointer, id) + field.path
        return spell_operation(opcode, given, text)

    def _member(self, id: int, given: list[str]) -> str:
        base, *indices = given
        if field := self.written(id):
            return f"{base}.{field.rpartition('.')[2]}"
        if _BY_BYTES.search(self._module.code[id]):
            return f"{base}[byte {', '.join(indices)}]"
        return base + _subscripts(indices[1:] if indices[:1] == ["0"] else indices)

    def _call(self, id: int, callee: str, values: list[str], given: list[str]) -> str:
        name = words.short_name(callee)
        if name in words.SYSTEM_VALUES:
            return words.SYSTEM_VALUES[name] + "".join(map(words.swizzle, given))
        if name == "load.input":
            return self.written(id) or "input"
        if not given:
            return spell_call(callee, given)
        if name == "store.output":
            return f"output = {given[-1]}"
        if self._flow.gives_pointer(id):
            return given[0] + _subscripts(given[1:])
        if name == "updatecounter":
            method = "DecrementCounter" if given[-1].startswith("-") else "IncrementCounter"
            return f"{given[0].removesuffix(COUNTER_SUFFIX)}.{method}()"
        if not name.startswith(("@", "mem")) and accessed_by(self._code, id):
            has_idle_offset = values[-1] == "zeroinitializer" and len(given) > 3
            arguments = given[1 : -1 if has_idle_offset else None]
            return f"{given[0]}.{words.method_word(callee)}({', '.join(arguments)})"
        return spell_call(callee, given)


def _subscripts(indices: list[str]) -> str:
    return "".join(f"[{own}]" for own in indices)
