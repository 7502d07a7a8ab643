"""Turns each handle call into DXIL operations, as `DXILOpLowering` does."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

from ...ir.analysis.dxil_operations import OPERATIONS
from ...ir.analysis.flow import CounterUpdate
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Group
from ...ir.calls import i32, integer, parse_call, value_of
from ...ir.datalayout import DataLayout
from ...ir.tokens import canonical, references, unspell
from ...ir.types import Malformed, first_type
from ...limits import U32
from ...model.declaration import Origin
from ...model.heap import Heap
from ...model.place import Place
from ...model.step import Step
from ...reach import path_to
from ..calls import drop_declarations
from ..rewriter import Rewriter, spell_call
from .handle_steps import HeapNeedsModel, LowerBinding, LowerCounter, LowerHeap, RemoveMark
from .properties import Field, property_fields, property_words
from .records import Records, ResourceRecord

HANDLE = "%dx.types.Handle"
_TYPES = {
    HANDLE: "{ ptr }",
    "%dx.types.ResBind": "{ i32, i32, i32, i8 }",
    "%dx.types.ResourceProperties": "{ i32, i32 }",
}


class HandleLowering:
    """Lowers the handle calls, then the counter updates, and last the non-uniform marks."""

    def __init__(self, rewriter: Rewriter, records: Records):
        self._rewriter = rewriter
        self._shader = rewriter.shader
        self._records = records
        self._layout = DataLayout(rewriter.module)
        self._annotates = self._shader.triple.shader_model >= (6, 6)
        self._types = set(rewriter.module.types)
        self._lowered: dict[int, str] = {}
        """The DXIL handle that stands for each call."""
        self._casts: dict[int, int] = {}
        """For each call, the inserted cast that gives its users the old type."""
        self._additions: dict[int, int] = {}
        """For each call, the inserted `add` that computes its register."""

    def run(self) -> Iterator[Step]:
        rewriter, flow = self._rewriter, self._shader.flow
        creators = {handle.call.callee for handle in self._shader.handles.values()}
        creators.update(rewriter.callees.values())
        for handle in self._shader.active:
            if handle.origin == Origin.HEAP and not self._annotates:
                yield HeapNeedsModel(
                    rewriter.ir.value_words(handle.id, handle.call.result or "the call"),
                    self._shader.triple.model_name,
                    resources=[self._shader.group_of[handle.id].id],
                    statements=[handle.id],
                )
                return
            yield self._lower(handle)
        counters, marks = flow.calls_to("updatecounter"), flow.calls_to("nonuniformindex")
        yield from filter(None, map(self._lower_counter, flow.counter_updates))
        yield from filter(None, map(self._remove_mark, marks))
        lowered = {flow.callees[id] for id in counters + marks}
        uncalled = {callee for callee in lowered if not self._is_still_called(callee)}
        yield from drop_declarations(rewriter, creators | uncalled | self._unused_casts())

    def _is_still_called(self, callee: str) -> bool:
        calls = self._shader.flow.callers[callee]
        return any(callee in references(self._rewriter.text(id)) for id in calls)

    def _unused_casts(self) -> set[str]:
        """Return the declared cast intrinsics that nothing calls."""
        rewriter = self._rewriter
        declared = {name for name in rewriter.declarations if "casthandle" in name}
        inserted = {name for id in self._casts.values() for name in references(rewriter.text(id))}
        return declared - inserted - self._shader.flow.callers.keys()

    def _lower(self, handle: Handle) -> Step:
        """Replace one handle call with its DXIL operations, and return the step that says so."""
        call = handle.call
        record, group = self._records.of_handle[handle.id], self._shader.group_of[handle.id]
        stem = unspell(call.result) if call.result else "handle"
        stem = f"h{stem}" if stem.isdigit() else stem
        flag, path = self._nonuniform(handle)
        step: Callable[..., Step]
        if place := record.place:
            register = self._register(handle, place.binding, stem)
            operation, operands = self._from_binding(place, record, register)
            step = partial(
                LowerBinding,
                place=place,
                lower=place.binding,
                register=register.removeprefix("i32 "),
                record=record.id,
            )
        else:
            sampler = group.heap == Heap.SAMPLER
            operation = "createHandleFromHeap"
            operands = [handle.operands["index"], handle.operands.get("sampler", _i1(sampler))]
            step = partial(LowerHeap, heap="sampler" if sampler else "resource")
        fields = self._create(handle, record, stem, operation, [*operands, flag])
        if place:
            self._erase_leftovers(handle)
        cast = self._insert_cast(handle, self._lowered[handle.id])
        nonuniform = flag != "i1 false"
        added = self._rewriter.inserted_beside(handle.id)
        return step(
            resource=self._label(group),
            value=self._rewriter.ir.value_words(handle.id, call.result or "the call"),
            index=self._rewriter.ir.index_words(handle.id, handle.value("index")),
            nonuniform=nonuniform,
            marked=bool(path),
            operation=operation,
            words=property_words(fields) if fields else [],
            fields=fields,
            cast=cast,
            resources=[group.id],
            statements=[handle.id, *added, *(path if nonuniform else [])],
        )

    def _label(self, group: Group) -> str:
        return group.name or self._rewriter.ir.value_words(group.id, group.label)

    def _nonuniform(self, handle: Handle) -> tuple[str, list[int]]:
        """Return the flag operand (`hasNonUniformIndex`), and the path from mark to index."""
        if "nonuniform" in handle.operands:
            return handle.operands["nonuniform"], []
        index, marked = self._shader.operand(handle, "index"), self._shader.flow.marked
        path = path_to(index, marked) if index is not None and index in marked else []
        return _i1(bool(path) and handle.count != 1), path

    def _register(self, handle: Handle, lower: int, stem: str) -> str:
        """Return the operand for the absolute register: the range's lower bound plus the index."""
        if (index := integer(handle.value("index"))) is not None:
            return i32((index + lower) & U32)
        if lower == 0:
            return handle.operands["index"]
        name = self._rewriter.fresh(handle.id, f"{stem}_register")
        addend = i32(lower).removeprefix("i32 ")
        code = f"{handle.call.indent}{name} = add {handle.operands['index']}, {addend}"
        self._additions[handle.id] = self._rewriter.insert(code, handle.id, above=True)
        return f"i32 {name}"

    def _from_binding(
        self, place: Place, record: ResourceRecord, register: str
    ) -> tuple[str, list[str]]:
        """Return the operation that creates a bound handle, and its operands before the flag."""
        assert place.register_class, "every resource of DirectX has a class"
        kind = f"i8 {place.register_class.number}"
        if not self._annotates:
            return "createHandle", [kind, f"i32 {record.id}", register]
        upper = (place.binding + place.slots - 1) & U32 if place.slots else U32
        bounds = ", ".join([i32(place.binding), i32(upper), i32(place.set), kind])
        return "createHandleFromBinding", [f"%dx.types.ResBind {{ {bounds} }}", register]

    def _create(
        self, handle: Handle, record: ResourceRecord, stem: str, operation: str, operands: list[str]
    ) -> list[Field]:
        """Replace the call with an operation and its annotation. Return the annotation's fields."""
        rewriter = self._rewriter
        created = self._lowered[handle.id] = rewriter.fresh(handle.id, f"{stem}1")
        callee, operands = self._operation(operation, operands)
        rewriter.replace(handle.id, spell_call(handle.call, created, HANDLE, callee, operands))
        del rewriter.callees[handle.id]
        if not self._annotates:
            return []
        try:
            fields = property_fields(handle.ir_type, self._layout, record.has_counter)
        except Malformed as fault:
            raise self._shader.module.error(handle.id, str(fault)) from None
        words = ", ".join(map(i32, property_words(fields)))
        properties = f"%dx.types.ResourceProperties {{ {words} }}"
        callee, operands = self._operation("annotateHandle", [f"{HANDLE} {created}", properties])
        annotated = self._lowered[handle.id] = rewriter.fresh(handle.id, f"{stem}_annot")
        self._insert_call(handle, annotated, HANDLE, callee, operands)
        return fields

    def _erase_leftovers(self, handle: Handle) -> None:
        """Erase the stores of a bound handle, and the globals that this leaves unused."""
        flow = self._shader.flow
        stores = [user for user in flow.users.get(handle.id, ()) if flow.opcodes[user] == "store"]
        for store in stores:
            self._rewriter.erase(store)
        for value in [*map(flow.cell, stores), *flow.operands[handle.id]]:
            if value is not None and flow.is_global(value):
                self._rewriter.erase_if_unused(value)

    def _insert_cast(self, handle: Handle, value: str) -> bool:
        """Insert a cast that takes over the handle's name, since its users expect the old type."""
        if not self._is_used(handle):
            self._poison_debug_uses(handle)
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
        """Return the number that LLVM gives to the result of a call which names none."""
        function = self._shader.module.function_of(handle.id)
        assert function, "a call stands in a function"
        return next(name for name, id in function.values.items() if id == handle.id)

    def _is_used(self, handle: Handle) -> bool:
        """Say whether a statement that is not lowered still takes the handle."""
        texts = map(self._rewriter.text, reversed(self._shader.flow.users.get(handle.id, [])))
        return any(text and "@dx.op.bufferUpdateCounter(" not in text for text in texts)

    def _poison_debug_uses(self, handle: Handle) -> None:
        if handle.id in self._shader.flow.watchers:
            self._rewriter.replace_uses(handle.id, "poison")

    def _lower_counter(self, update: CounterUpdate) -> Step | None:
        id, call, buffer, _ = update
        if buffer is None or buffer not in self._lowered or not self._rewriter.text(id):
            return None
        operands = [f"{HANDLE} {self._lowered[buffer]}", f"i8 {value_of(call.arguments[1])}"]
        callee, operands = self._operation("bufferUpdateCounter", operands, "i32")
        self._rewriter.replace(id, spell_call(call, call.result, "i32", callee, operands))
        handle = self._shader.handles[buffer]
        if not self._is_used(handle):
            self._rewriter.erase(self._casts[buffer])
            self._poison_debug_uses(handle)
        group = self._shader.group_of[buffer]
        return LowerCounter(self._label(group), resources=[group.id], statements=[id])

    def _remove_mark(self, id: int) -> Step | None:
        call = parse_call(self._rewriter.text(id))
        if call is None or len(call.arguments) != 1:
            return None
        operand, flow = value_of(call.arguments[0]), self._shader.flow
        # Marks go in the order of the text, so a user of a later mark may already name this one.
        users = flow.users.get(id, [])
        erased_marks = [user for user in users if not self._rewriter.text(user)]
        users = users + [user for mark in erased_marks for user in flow.users.get(mark, ())]
        self._rewriter.erase(id)
        if call.result:
            additions = [self._additions[user] for user in users if user in self._additions]
            self._rewriter.replace_uses(id, operand, users + additions)
        if written := self._rewriter.ir.index_words(id, ""):
            return RemoveMark(f"the mark on {written}", written, statements=[id])
        return RemoveMark(canonical(call.result) or "the mark", operand, statements=[id])

    def _operation(
        self, name: str, operands: list[str], returns: str = HANDLE
    ) -> tuple[str, list[str]]:
        """Declare a DXIL operation and its types. Return its callee and all its operands."""
        operands = [f"i32 {OPERATIONS[name][0]}", *operands]
        parameters = [operand.partition(" ")[0] for operand in operands]
        for type in (HANDLE, *parameters):
            if type in _TYPES and type not in self._types:
                self._types.add(type)
                self._rewriter.add_global(f"{type} = type {_TYPES[type]}")
        # `createHandle`, which older models use, reads memory, and a counter's update writes it.
        is_pure = returns == HANDLE and self._annotates
        attributes = self._pure_attributes if is_pure else "nounwind"
        self._rewriter.declare(f"@dx.op.{name}", returns, parameters, f" {attributes}")
        return f"@dx.op.{name}", operands

    @cached_property
    def _pure_attributes(self) -> str:
        """A new attribute group for pure functions, with a number that the text never mentions."""
        module = self._shader.module
        number = len(module.attribute_groups)
        while f"#{number}" in module.text:
            number += 1
        code = f"attributes #{number} = {{ nounwind memory(none) }}"
        last = max(module.attribute_groups.values(), default=len(module.statements) - 1)
        self._rewriter.insert(code, last)
        return f"#{number}"

    def _insert_call(
        self, handle: Handle, result: str, returns: str, callee: str, operands: list[str]
    ) -> int:
        code = f"{handle.call.indent}{result} = call {returns} {callee}({', '.join(operands)})"
        return self._rewriter.insert(code, handle.id)


def _i1(value: bool) -> str:
    return f"i1 {str(value).lower()}"
