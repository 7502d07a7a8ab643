"""Tells a folded slice in HLSL's terms: each value's name, what it does, and to which resource."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..analysis.flow import AccessKind
from ..ir.blocks import head
from ..ir.calls import callee_of
from ..ir.module import Function
from ..ir.tokens import references, unspell
from ..ir.types import Malformed, Type, first_type
from ..lowering.code import Code
from ..model.position import Position
from ..model.program import Program
from ..prose import counted, listed
from . import quotes, words
from .fields import field_path
from .folds import Folding
from .instructions import Instruction, read_instruction, spell_operation
from .parts import Part, accessed_by, operands_of, part_of

ELSEWHERE = "⋯"
"""Stands for a nameless value that is not in the slice."""
_VERBS = {
    AccessKind.READ: "reads",
    AccessKind.WRITE: "writes",
    AccessKind.COUNT: "counts with",
    AccessKind.UNKNOWN: "is handed",
}
_STAGES_OF_A_HANDLE = {"createHandle": ".raw", "annotateHandle": ".annotated"}
_PURPOSES = {"br": "condition", "switch": "selector", "store": "result", "ret": "result"}
_PLAIN_PATH = re.compile(r"[\w:]+(?:\.\w+(?:\[\d+\])?|\[byte \d+\])*")
_CONSTANT_OFFSET = re.compile(r"\(i8, .*, i\d+ (\d+)\)$")
_OFFSET = re.compile(r"getelementptr[a-z ]* i8, ptr [^%@]*([%@][-\w$.]+), i\d+ (\d{1,10})\b")
_FIELD = re.compile(r"\]((?:\.\w+)+)$")
_NUMBERED = re.compile(r"(?:\.\d+|\.earlier)+$")
"""Tells apart the values of one variable, where we have named them ourselves."""
_ACCESS = re.compile(r"^.*?\b(?:load|store) ")
_LONGEST_EXPRESSION = 44
_MOST_SPELLED = 5
_DEEPEST = 24


class Story:
    def __init__(self, code: Code, folding: Folding, program: Program):
        self._code = code
        self._program = program
        self._hlsl = program.hlsl.text if program.hlsl else ""
        self._variables = words.variables_by_semantic(self._hlsl)
        self._shader = code.shader
        self._flow = code.shader.flow
        self._folding = folding
        self._names: dict[int, str] = {}
        taken: Counter[str] = Counter()
        for id in sorted(folding.members):
            if (
                id in self._flow.opcodes
                and not self._own_name(id)
                and head(self._shader.module.statements[id])[0]
            ):
                taken[base := self._invented_name(id)] += 1
                self._names[id] = base + (str(taken[base]) if taken[base] > 1 else "")

    def name(self, id: int, text: str = "") -> str:
        """`text` is the statement at some step, where a pass has rewritten or added it."""
        if text.startswith("@") or self._is_several_reads(id):
            return ""
        anchor = id if id < 0 else self._code.history.anchor(id)
        name = self._own_name(anchor) or self._names.get(anchor, "")
        operation = callee_of(text).removeprefix("@dx.op.").partition("From")[0]
        return name + _STAGES_OF_A_HANDLE.get(operation, "")

    def _is_several_reads(self, id: int) -> bool:
        folds = len(self._folding.members.get(id, ())) > 1
        return folds and part_of(self._code, id) == Part.LANDMARK

    def reference(self, id: int, depth: int = 0) -> str:
        """What another statement calls a value."""
        if own := self._own_name(id, depth):
            return own
        if self._is_several_reads(self._folding.node_of.get(id, id)):
            return self._expression(id, frozenset(), depth + 1)
        if id in self._folding.node_of and id not in self._folding.hidden:
            return self.name(self._folding.node_of[id]) or ELSEWHERE
        return self._invented_name(id) if accessed_by(self._code, id) else ELSEWHERE

    def doing(self, id: int, text: str) -> str:
        """What a node does, as HLSL would say it. Empty where its name says it all."""
        if id not in self._flow.opcodes:
            return ""
        run = self._folding.members[id]
        if self._is_several_reads(id):
            return _some(map(self.reference, run), 4)
        if len(run) == 1 and (position := self._source(id)):
            return self._quote(id, position.text)
        inner = frozenset(run[:-1])
        is_whole = all(user in run for own in inner for user in self._flow.users.get(own, ()))
        if is_whole and len(run) <= _MOST_SPELLED and not any(map(self._source, run)):
            spelled = self._expression(id, inner, 0, text)
            if not inner or len(spelled) <= _LONGEST_EXPRESSION:
                return "" if spelled == self.name(id) else spelled
        variables = _some((own for own in map(self._written, run) if own != self.name(id)), 4)
        callees = (self._flow.callees.get(own, "") for own in run if not self._source(own))
        functions = _some(map(words.function_word, callees), 3)
        return ": ".join(filter(None, (counted(len(run), "operation"), variables or functions)))

    def _source(self, id: int) -> Position | None:
        """The line of HLSL behind a statement that says less than that line, as an outline's do."""
        is_opaque = self._program.is_approximate and id >= 0 and id not in self._shader.handles
        return self._program.statement_position(id) if is_opaque else None

    def _quote(self, id: int, line: str) -> str:
        name, handles = self._written(id), [own for own, _ in accessed_by(self._code, id)]
        if self._flow.opcodes[id] == "phi":
            return "from the loop's last turn"
        if "output" in self._flow.callees.get(id, ""):  # Its line is the function's last brace.
            return f"return {_some(map(self.reference, operands_of(self._code, id)), 4)}"
        if not head(self._shader.module.statements[id])[0]:
            return quotes.whole_line(line)
        if not handles:
            is_given = not any(True for _ in operands_of(self._code, id))
            return "" if is_given and name else quotes.assigned(line, name)
        handle = self._shader.handles[handles[0]]
        if handle.type.hlsl == "cbuffer":
            return ""
        alike = (own.statement for own in self._flow.accesses(handle.id) if own.statement < id)
        earlier = sum(self._source(own) == self._source(id) for own in alike)
        resource = self._handle_name(handle.id, _DEEPEST).partition("[")[0]
        return quotes.access(line, resource.removesuffix(".counter"), earlier)

    def line(self, id: int) -> str:
        """Where the HLSL has a statement that is quoted from it."""
        if (position := self._source(id)) is None:
            return ""
        file = f"{os.path.basename(position.file)}:" if position.included_at else "line "
        return f"{file}{position.line}"

    def resources(self, id: int) -> dict[str, list[str]]:
        """For each verb, every resource that a statement does that to."""
        found: dict[str, dict[str, None]] = {}
        for handle, kind in accessed_by(self._code, id):
            label = self._handle_name(handle, _DEEPEST).removesuffix(f"[{ELSEWHERE}]")
            found.setdefault(_VERBS[kind], {})[label] = None
        return {verb: list(labels) for verb, labels in found.items()}

    def remark(self, id: int) -> str:
        if id < 0:
            return "parameter" if self._flow.callers_of(id) else "parameter of unknown origin"
        if resources := self.resources(id):
            return "; ".join(f"{verb} {listed(labels, 8)}" for verb, labels in resources.items())
        return self._interface(id)

    def _interface(self, id: int) -> str:
        """How a statement deals with the world outside the shader's resources, if it does."""
        callee, cell = self._flow.callees.get(id, ""), self._global_behind(id)
        if "input" in callee or words.short_name(callee) in words.SYSTEM_VALUES:
            return "input"
        memory = "" if cell is None else self._shader.module.statements[cell]
        spaces = {"addrspace(7)": "input", "addrspace(8)": "output", "addrspace(3)": "groupshared"}
        usual = "output" if "output" in callee else ""
        return next((word for space, word in spaces.items() if space in memory), usual)

    def heading(self, function: Function) -> tuple[str, str]:
        """A function's name, and its stage if it is an entry point."""
        entries = self._program.entries
        stage = next((own.shader_type for own in entries if own.name == unspell(function.name)), "")
        return f"{words.demangled(function.name)}()", stage and f"{stage} shader"

    def _read(self, id: int) -> Instruction:
        return read_instruction(self._shader.module.statements[id])

    def _written(self, id: int) -> str:
        name = _written(self._shader.module.statements[id])
        return _NUMBERED.sub("", name) if self._program.is_approximate else name

    def _own_name(self, id: int, depth: int = 0) -> str:
        """A name that does not depend on what else is in the slice."""
        if id < 0:
            parameter = self._shader.module.parameters[~id]
            name = unspell(parameter.name)
            return f"argument{parameter.position + 1}" if name.isdigit() else name
        if id not in self._flow.opcodes:
            return words.demangled(references(self._shader.module.statements[id])[0])
        if id in self._shader.handles:
            return self._handle_name(id, depth)
        opcode, written = self._flow.opcodes[id], self._written(id)
        if opcode not in ("load", "call"):
            return written
        if self._interface(id) != "input" and (written or opcode != "load"):
            return written
        if depth >= _DEEPEST - 4:
            return written
        spelled = written or self._expression(id, frozenset(), _DEEPEST - 6)
        semantic, dot, components = spelled.partition(".")
        for key in (semantic.upper(), semantic.upper() + "0"):
            if key in self._variables:
                return self._variables[key] + dot + components
        return spelled if _PLAIN_PATH.fullmatch(spelled) or written else ""

    def _handle_name(self, id: int, depth: int) -> str:
        shader, handle = self._shader, self._shader.handles[id]
        group, main = shader.group_of[id], shader.indexed_by(handle)
        if not main.is_counter and handle.is_counter:
            return self._handle_name(main.id, depth) + ".counter"
        if not group.name and (written := words.written_name(handle.call.result)):
            return written
        name = group.name or group.heap or f"{handle.type.hlsl} {group.id}"
        if group.count == 1 or handle.is_counter:
            return name
        index = self._operand(handle.value("index"), id, frozenset(), depth + 4)
        return f"{name}[{index}]"

    def _invented_name(self, id: int) -> str:
        """After the resource that it is read from, a variable in its run, or what it is for."""
        if labels := next(iter(self.resources(id).values()), None):
            callee = self._flow.callees.get(id, "")
            if "updatecounter" in callee:
                return labels[0].removesuffix(".counter") + ".slot"
            field = _FIELD.search(self._expression(id, frozenset(), _DEEPEST - 2))
            return labels[0] + (
                ".sample" if "sample" in callee else field[1] if field else ".value"
            )
        if variables := list(filter(None, map(self._written, self._folding.members.get(id, ())))):
            return variables[-1]
        purposes = (self._purpose(user) for user in self._flow.users.get(id, ()))
        return next(filter(None, purposes), "value")

    def _purpose(self, user: int) -> str:
        callee = self._flow.callees.get(user, "")
        if user in self._shader.handles or self._flow.gives_pointer(user) or "nonuniform" in callee:
            return "index"
        if "output" in callee or "store" in callee:
            return "result"
        if callee and accessed_by(self._code, user):
            return "coords"
        return _PURPOSES.get(self._flow.opcodes[user], "")

    def _global_behind(self, id: int) -> int | None:
        if self._flow.opcodes.get(id) not in ("load", "store"):
            return None
        cell = self._flow.cell(id)
        return cell if cell is not None and cell >= 0 and cell not in self._flow.opcodes else None

    def _operand(self, value: str, user: int, inner: frozenset[int], depth: int) -> str:
        """Values in `inner` are spelled out, and so are pointers; others are named."""
        if "@" in value and not value.startswith(("@", "%")):  # A constant offset into a global.
            offset = _CONSTANT_OFFSET.search(value)
            place = f"byte {offset[1]}" if offset else ELSEWHERE
            return f"{words.demangled(references(value)[-1])}[{place}]"
        if not value.startswith(("%", "@")):
            return words.constant(value)
        id = self._shader.module.resolve(value, user)
        if id is None or depth >= _DEEPEST:
            return ELSEWHERE
        if id in inner or id in self._folding.hidden or part_of(self._code, id) == Part.PLUMBING:
            return self._expression(id, inner - {id}, depth + 1)
        return self.reference(id, depth + 1)

    def _expression(self, id: int, inner: frozenset[int], depth: int, text: str = "") -> str:
        text = text or self._shader.module.statements[id]
        _, opcode, callee, values = read_instruction(text)
        if opcode == "load" and part_of(self._code, id) == Part.PLUMBING:
            return next(map(self.reference, self._parked(id)), ELSEWHERE)
        given = [self._operand(value, id, inner, depth) for value in values]
        if not given and not callee:
            return opcode
        if callee:
            return self._call(id, callee, given)
        if opcode == "getelementptr":
            return self._member(id, given)
        if opcode in ("load", "store") and (field := self._field(id, values[-1], text, depth)):
            given[-1] = field
        return spell_operation(opcode, given, text)

    def _field(self, access: int, pointer: str, text: str, depth: int) -> str:
        """What a load or store goes to, if that is at a constant offset into a struct."""
        module, offset = self._shader.module, 0
        if constant := _CONSTANT_OFFSET.search(pointer):
            pointer, offset = references(pointer)[-1], int(constant[1])
        root = module.resolve(pointer, access)
        if root is not None and root >= 0 and (step := _OFFSET.search(module.statements[root])):
            pointer, offset = step[1], int(step[2])
            root = module.resolve(pointer, access)
        try:
            accessed = first_type(_ACCESS.sub("", text, 1))
            whole = None if root is None else self._pointee(root)
        except Malformed:
            return ""
        path = whole and field_path(module, self._hlsl, whole, offset, accessed)
        if (
            path is None
            and not offset
            and "getbasepointer" in self._flow.callees.get(root or 0, "")
        ):
            path = "[byte 0]"
        return self._operand(pointer, access, frozenset(), depth) + path if path else ""

    def _pointee(self, pointer: int) -> Type | None:
        if pointer >= 0 and pointer not in self._flow.opcodes:
            return first_type(self._shader.module.statements[pointer].partition(" global ")[2])
        if pointer in self._flow.callees and self._flow.gives_pointer(pointer):
            for handle in self._flow.origins(next(operands_of(self._code, pointer), None)):
                for element in handle.ir_type.items[:1]:
                    return element.items[0] if element.text.startswith("[0 x") else element
        return None

    def _parked(self, load: int) -> Iterator[int]:
        return (
            v for store in operands_of(self._code, load) for v in operands_of(self._code, store)
        )

    def _member(self, id: int, given: list[str]) -> str:
        base, *indices = given
        if field := self._written(id):
            return f"{base}.{field.rpartition('.')[2]}"
        if re.search(r"getelementptr[a-z ]* i8,", self._shader.module.statements[id]):
            return f"{base}[byte {', '.join(indices)}]"
        return base + "".join(f"[{own}]" for own in indices[indices[:1] == ["0"] :])

    def _call(self, id: int, callee: str, given: list[str]) -> str:
        name = words.short_name(callee)
        if name in words.SYSTEM_VALUES:
            return words.SYSTEM_VALUES[name] + "".join(map(words.swizzle, given))
        if name == "load.input":
            return self._written(id) or "input"
        if name == "store.output" and given:
            return f"output = {given[-1]}"
        if given and self._flow.gives_pointer(id):
            return given[0] + "".join(f"[{own}]" for own in given[1:])
        if name == "updatecounter" and len(given) == 2:
            method = "DecrementCounter" if given[1].startswith("-") else "IncrementCounter"
            return f"{given[0].removesuffix('.counter')}.{method}()"
        if given and not name.startswith(("@", "mem")) and accessed_by(self._code, id):
            offset = self._read(id).operands[-1] == "zeroinitializer" and len(given) > 3
            arguments = given[1 : -1 if offset else None]
            return f"{given[0]}.{words.method_word(callee)}({', '.join(arguments)})"
        return f"{words.function_word(callee)}({', '.join(given)})"


@lru_cache(maxsize=8192)
def _written(text: str) -> str:
    return words.written_name(*head(text))


def _some(names: Iterable[str], most: int) -> str:
    distinct = list(dict.fromkeys(filter(None, names)))
    return ", ".join(distinct if len(distinct) <= most else [*distinct[: most - 1], ELSEWHERE])
