"""`DXILOpLowering`, for handles: each call becomes DXIL operations."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...bindings.intrinsics import Handle
from ...bindings.resources import SAMPLER_HEAP, spell_place
from ...bindings.uniformity import path_to
from ...ir.calls import i32, integer, parse_call, value_of
from ...ir.datalayout import DataLayout
from ...ir.tokens import canonical, references, unspell
from ...ir.types import Malformed, first_type
from ...limits import U32
from ..calls import drop_declarations
from ..rewriter import Rewriter, spell_call
from ..step import Step
from . import reasons
from .properties import fields, words
from .records import CLASSES, Record, Records

HANDLE = "%dx.types.Handle"
_TYPES = {
    HANDLE: "{ ptr }",
    "%dx.types.ResBind": "{ i32, i32, i32, i8 }",
    "%dx.types.ResourceProperties": "{ i32, i32 }",
}
OPERATIONS = {
    "createHandle": (57, "class record register nonuniform"),
    "bufferUpdateCounter": (70, "handle delta"),
    "annotateHandle": (216, "handle properties"),
    "createHandleFromBinding": (217, "binding register nonuniform"),
    "createHandleFromHeap": (218, "index sampler nonuniform"),
}
"""Each operation's opcode, and the roles of the operands after it."""


class Lowering:
    def __init__(self, rewriter: Rewriter, records: Records):
        self._rewriter = rewriter
        self._shader = rewriter.shader
        self._records = records
        self._layout = DataLayout(rewriter.module)
        self._annotates = self._shader.target.shader_model >= (6, 6)
        self._types = set(rewriter.module.types)
        self._lowered: dict[int, str] = {}
        """The DXIL handle that stands for each call."""
        self._casts: dict[int, int] = {}
        self._additions: dict[int, int] = {}

    def run(self, handles: list[Handle]) -> Iterator[Step]:
        rewriter, flow = self._rewriter, self._shader.flow
        called = set(rewriter.callees.values()) | {
            h.call.callee for h in self._shader.handles.values()
        }
        for handle in handles:
            if handle.origin == "heap" and not self._annotates:
                model = ".".join(map(str, self._shader.target.shader_model))
                evidence = {"value": handle.call.result or "the call", "shader_model": model}
                group = self._shader.group_of[handle.id]
                yield Step(reasons.NEEDS_SM66, evidence, [group.id], [handle.id])
                return
            yield self._lower(handle)
        counters, marks = flow.calls_to("updatecounter"), flow.calls_to("nonuniformindex")
        yield from filter(None, map(self._lower_counter, counters))
        yield from filter(None, map(self._remove_mark, marks))
        for callee in {flow.callees[id] for id in counters + marks}:
            if not any(callee in references(rewriter.text(id)) for id in flow.callers[callee]):
                called.add(callee)
        casts = {name for id in self._casts.values() for name in references(rewriter.text(id))}
        called |= (
            {name for name in rewriter.declarations if "casthandle" in name}
            - casts
            - flow.callers.keys()
        )
        yield from drop_declarations(rewriter, reasons.DROP_LOWERED, called)

    def _lower(self, handle: Handle) -> Step:
        rewriter, call = self._rewriter, handle.call
        record, group = self._records.of_handle[handle.id], self._shader.group_of[handle.id]
        stem = unspell(call.result) if call.result else "handle"
        stem = f"h{stem}" if stem.isdigit() else stem
        flag, path = self._nonuniform(handle)
        evidence: dict[str, Any] = {
            "resource": group.label,
            "value": call.result or "the call",
            "index": handle.value("index"),
            "nonuniform": flag != "i1 false",
            "marked": bool(path),
        }
        if record.place:
            operation, operands = self._from_binding(handle, record, stem, evidence)
        else:
            sampler = group.heap == SAMPLER_HEAP
            operation = "createHandleFromHeap"
            operands = [handle.operands["index"], handle.operands.get("sampler", _i1(sampler))]
            evidence["heap"] = "sampler" if sampler else "resource"
        value = rewriter.fresh(handle.id, f"{stem}1")
        callee, operands = self._operation(operation, [*operands, flag])
        rewriter.replace(handle.id, spell_call(call, value, HANDLE, callee, operands))
        del rewriter.callees[handle.id]
        if self._annotates:
            value = self._annotate(handle, record, value, stem, evidence)
        self._lowered[handle.id] = value
        if record.place:
            self._erase_leftovers(handle)
        evidence |= {"operation": operation, "cast": self._bridge(handle, value)}
        edits = rewriter.commit()
        added = [edit.id for edit in edits if edit.anchor == handle.id != edit.id]
        rule = reasons.LOWER_BINDING if record.place else reasons.LOWER_HEAP
        lit = path if evidence["nonuniform"] else []
        return Step(rule, evidence, [group.id], [handle.id, *added, *lit], edits)

    def _nonuniform(self, handle: Handle) -> tuple[str, list[int]]:
        """The flag operand (`hasNonUniformIndex`), and the path from the mark to the index."""
        if "nonuniform" in handle.operands:
            return handle.operands["nonuniform"], []
        index, marked = self._shader.operand(handle, "index"), self._shader.uniformity.marked
        path = path_to(index, marked) if index is not None and index in marked else []
        return _i1(bool(path) and handle.count != 1), path

    def _from_binding(
        self, handle: Handle, record: Record, stem: str, evidence: dict[str, Any]
    ) -> tuple[str, list[str]]:
        assert record.place
        space, lower, category = record.place.set, record.place.binding, handle.type.category
        if (index := integer(handle.value("index"))) is not None:
            register = i32((index + lower) & U32)
        elif lower == 0:
            register = handle.operands["index"]
        else:
            name = self._rewriter.fresh(handle.id, f"{stem}_register")
            code = f"{handle.call.indent}{name} = add {handle.operands['index']}, {i32(lower)[4:]}"
            self._additions[handle.id] = self._rewriter.insert(code, handle.id, above=True)
            register = f"i32 {name}"
        evidence.update(
            place=spell_place(space, lower, category, handle.count),
            lower=lower,
            register=register[4:],
            record=record.id,
        )
        kind = f"i8 {CLASSES.index(category)}"
        if not self._annotates:
            return "createHandle", [kind, f"i32 {record.id}", register]
        upper = (lower + handle.count - 1) & U32 if handle.count else U32
        bounds = f"%dx.types.ResBind {{ {i32(lower)}, {i32(upper)}, {i32(space)}, {kind} }}"
        return "createHandleFromBinding", [bounds, register]

    def _annotate(
        self, handle: Handle, record: Record, created: str, stem: str, evidence: dict[str, Any]
    ) -> str:
        try:
            found = fields(handle.type, self._layout, record.has_counter)
        except Malformed as fault:
            raise self._shader.module.error(handle.id, str(fault)) from None
        evidence.update(words=words(found), fields=[field._asdict() for field in found])
        properties = f"%dx.types.ResourceProperties {{ {', '.join(map(i32, evidence['words']))} }}"
        callee, operands = self._operation("annotateHandle", [f"{HANDLE} {created}", properties])
        value = self._rewriter.fresh(handle.id, f"{stem}_annot")
        self._insert_call(handle, value, HANDLE, callee, operands)
        return value

    def _erase_leftovers(self, handle: Handle) -> None:
        """Stores of a bound handle go, with the globals and the name that are left unused."""
        flow = self._shader.flow
        stores = [user for user in flow.users.get(handle.id, ()) if flow.opcodes[user] == "store"]
        for store in stores:
            self._rewriter.erase(store)
        for value in [*map(flow.cell, stores), *flow.operands[handle.id]]:
            if value is not None and value >= 0 and value not in flow.opcodes:
                self._rewriter.erase_if_unused(value)

    def _bridge(self, handle: Handle, value: str) -> bool:
        """Users still expect the target type, so a cast takes over the old name for them."""
        if not self._is_used(handle):
            self._forget(handle)
            return False
        callee = self._rewriter.intrinsic("casthandle", handle.ir_type, first_type(HANDLE))
        self._rewriter.declare(callee, handle.ir_type.text, [HANDLE])
        result = handle.call.result or self._implicit_name(handle)
        operands = [f"{HANDLE} {value}"]
        self._casts[handle.id] = self._insert_call(
            handle, result, handle.ir_type.text, callee, operands
        )
        return True

    def _implicit_name(self, handle: Handle) -> str:
        function = self._shader.module.function_of(handle.id)
        assert function, "a call stands in a function"
        return next(name for name, id in function.values.items() if id == handle.id)

    def _is_used(self, handle: Handle) -> bool:
        texts = map(self._rewriter.text, reversed(self._shader.flow.users.get(handle.id, [])))
        return any(text and "@dx.op.bufferUpdateCounter(" not in text for text in texts)

    def _forget(self, handle: Handle) -> None:
        if handle.id in self._shader.flow.watchers:
            self._rewriter.replace_uses(handle.id, "poison")

    def _lower_counter(self, id: int) -> Step | None:
        call = parse_call(self._rewriter.text(id))
        if call is None or len(call.arguments) != 2:
            return None
        buffer = self._shader.module.resolve(value_of(call.arguments[0]), id)
        if buffer is None or buffer not in self._lowered:
            return None
        operands = [f"{HANDLE} {self._lowered[buffer]}", f"i8 {value_of(call.arguments[1])}"]
        callee, operands = self._operation("bufferUpdateCounter", operands, "i32")
        self._rewriter.replace(id, spell_call(call, call.result, "i32", callee, operands))
        if not self._is_used(handle := self._shader.handles[buffer]):
            self._rewriter.erase(self._casts[buffer])
            self._forget(handle)
        group = self._shader.group_of[buffer]
        return Step(
            reasons.COUNTER, {"resource": group.label}, [group.id], [id], self._rewriter.commit()
        )

    def _remove_mark(self, id: int) -> Step | None:
        call = parse_call(self._rewriter.text(id))
        if call is None or len(call.arguments) != 1:
            return None
        operand, flow = value_of(call.arguments[0]), self._shader.flow
        # Marks go in the order of the text, so a user of a later mark may already name this one.
        users = flow.users.get(id, [])
        users = users + [
            u for mark in users if not self._rewriter.text(mark) for u in flow.users.get(mark, ())
        ]
        self._rewriter.erase(id)
        if call.result:
            self._rewriter.replace_uses(
                id, operand, users + [self._additions[u] for u in users if u in self._additions]
            )
        evidence = {"value": canonical(call.result) or "the mark", "operand": operand}
        return Step(reasons.REMOVE_MARK, evidence, (), [id], self._rewriter.commit())

    def _operation(
        self, name: str, operands: list[str], returns: str = HANDLE
    ) -> tuple[str, list[str]]:
        """Declare a DXIL operation and its types. Give its callee and all its operands."""
        operands = [f"i32 {OPERATIONS[name][0]}", *operands]
        parameters = [operand.partition(" ")[0] for operand in operands]
        for type in (HANDLE, *parameters):
            if type in _TYPES and type not in self._types:
                self._types.add(type)
                self._rewriter.add_global(f"{type} = type {_TYPES[type]}")
        pure = returns == HANDLE and self._annotates
        self._rewriter.declare(
            f"@dx.op.{name}", returns, parameters, f" {self._pure}" if pure else " nounwind"
        )
        return f"@dx.op.{name}", operands

    @cached_property
    def _pure(self) -> str:
        """A new attribute group. Tests often mention groups that they never define."""
        module = self._shader.module
        number = len(module.attribute_groups)
        while f"#{number}" in module.text:
            number += 1
        code = f"attributes #{number} = {{ nounwind memory(none) }}"
        self._rewriter.insert(
            code, max(module.attribute_groups.values(), default=len(module.statements) - 1)
        )
        return f"#{number}"

    def _insert_call(
        self, handle: Handle, result: str, returns: str, callee: str, operands: list[str]
    ) -> int:
        code = f"{handle.call.indent}{result} = call {returns} {callee}({', '.join(operands)})"
        return self._rewriter.insert(code, handle.id)


def _i1(value: bool) -> str:
    return f"i1 {str(value).lower()}"
