"""Finds the statements of lowered DXIL that take a descriptor, and the resource of each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...ir.analysis.dxil_operations import OPERATIONS, operation_of
from ...ir.analysis.handle_types import handle_type
from ...ir.analysis.intrinsics import resource_intrinsic
from ...ir.analysis.shader import Shader
from ...ir.blocks import head
from ...ir.calls import instruction_operands, integer, parse_call, value_of
from ...ir.types import Malformed, first_type
from ...limits import U32
from ...model.declaration import Declaration, Origin
from ...model.heap import Heap
from ...model.place import Register, RegisterClass
from ...model.resource_type import UNKNOWN_TYPE, ResourceKind, ResourceType
from ..llvm.words import written_name
from .metadata import ListedRecord
from .types import COUNTER_BIT, type_of_properties, type_of_record

_CLASSES = list(RegisterClass)
_KIND_OF_CLASS = {
    RegisterClass.CBV: ResourceKind.CBuffer,
    RegisterClass.SAMPLER: ResourceKind.Sampler,
}
_ELEMENT = re.compile(r"@.*, i\d+ 0, i\d+ ([^,)\s]+)")
"""Matches the index of a `getelementptr`, whether it is an instruction or a constant."""


class LoweredHandle(NamedTuple):
    resource: int
    subscript: str
    """The index into the array or the heap, as a name or a number."""
    is_marked: bool


class _Description(NamedTuple):
    """What the statements that use a new handle say about it."""

    type: ResourceType | None = None
    label: str = ""
    has_counter: bool = False


class LoweredHandles:
    """The handles that a DXIL module creates, and the resources that they belong to.

    The id of a resource is the statement of its first handle, or else that of its record.
    """

    def __init__(self, shader: Shader, records: Sequence[ListedRecord]):
        self._module, self._flow = shader.module, shader.flow
        self.handles: dict[int, LoweredHandle] = {}
        self.declarations: dict[int, Declaration] = {}
        self.unplaced: list[int] = []
        """The resources that `createHandle` names by a record which the module lacks."""
        self._ids: dict[object, int] = {}
        """The id of each resource, by its record or by whatever else identifies it."""
        self._by_number = {
            (record.type.register_class, record.number): record for record in records
        }
        self._by_register = {
            (record.type.register_class, record.space, record.lower, record.length): record
            for record in records
        }
        creators = {
            "createHandle": self._from_record,
            "createHandleFromBinding": self._from_binding,
            "createHandleFromHeap": self._from_heap,
        }
        for id, callee in sorted(self._flow.callees.items()):
            if create := creators.get(operation := operation_of(callee)):
                try:
                    self.handles[id] = create(id, self._operands(id, operation))
                except (LookupError, ValueError, Malformed):
                    raise self._module.error(id, f"this {operation} is malformed") from None
        for record in records:
            self._find_loads(record)
            self._declare_record(record, record.statement)
        self.declarations = dict(sorted(self.declarations.items()))

    def _operands(self, id: int, operation: str) -> dict[str, str]:
        """Return the values of a call's operands, by their roles."""
        call = parse_call(self._module.code[id])
        values = map(value_of, call.arguments[1:] if call else ())
        return dict(zip(OPERATIONS[operation][1].split(), values, strict=True))

    def _from_record(self, id: int, operands: dict[str, str]) -> LoweredHandle:
        """Read a `createHandle`, which names a record of `!dx.resources` by its number."""
        register_class, number = _CLASSES[int(operands["class"])], int(operands["record"])
        if record := self._by_number.get((register_class, number)):
            return self._element(id, self._declare_record(record, id), record.lower, operands)
        if (resource := self._ids.setdefault((register_class, number), id)) == id:
            self.unplaced.append(id)
            reason = (
                f"createHandle names record {number} of the {register_class}s. Its space and its"
                " range would be in !dx.resources, which has no such record."
            )
            declaration = self._unlisted(id, register_class, f"{register_class} {number}", reason)
            self.declarations[id] = declaration._replace(binding=integer(operands["register"]))
        return self._element(id, resource, 0, operands)

    def _from_binding(self, id: int, operands: dict[str, str]) -> LoweredHandle:
        """Read a `createHandleFromBinding`, which carries its whole range of registers."""
        lower, upper, space, class_number = _members(operands["binding"], 4)
        register_class, length = _CLASSES[class_number], 0 if upper == U32 else upper - lower + 1
        if upper < lower:
            raise ValueError("the range ends before it starts")
        if record := self._by_register.get((register_class, space, lower, length)):
            return self._element(id, self._declare_record(record, id), lower, operands)
        place = Register(space, lower, register_class, length)
        if (resource := self._ids.setdefault((place, self._describe(id).type), id)) == id:
            reason = f"The ResBind operand of its createHandleFromBinding says {place}."
            declaration = self._unlisted(id, register_class, str(place), reason)
            self.declarations[id] = declaration._replace(set=space, binding=lower, length=length)
        return self._element(id, resource, lower, operands)

    def _from_heap(self, id: int, operands: dict[str, str]) -> LoweredHandle:
        """Read a `createHandleFromHeap`. The handles of one type in one heap are one resource."""
        heap = Heap.SAMPLER if integer(operands["sampler"]) else Heap.RESOURCE
        if (resource := self._ids.setdefault((heap, self._describe(id).type), id)) == id:
            register_class = RegisterClass.SAMPLER if heap == Heap.SAMPLER else RegisterClass.SRV
            reason = "createHandleFromHeap takes it, and annotateHandle gives its type."
            declaration = self._unlisted(id, register_class, head(self._module.code[id])[0], reason)
            self.declarations[id] = declaration._replace(origin=Origin.HEAP, length=0, heap=heap)
        return LoweredHandle(resource, operands["index"], operands["nonuniform"] != "false")

    def _element(
        self, id: int, resource: int, lower: int, operands: dict[str, str]
    ) -> LoweredHandle:
        """Describe a handle by its resource and its index within that resource's range.

        The call takes an absolute register, so `lower`, the start of the range, is subtracted.
        """
        index = operands["register"]
        source = self._module.resolve(index, id)
        if (register := integer(index)) is not None:
            index = str((register - lower) & U32)
        elif source and self._flow.opcodes.get(source) == "add":
            terms = list(map(value_of, instruction_operands(self._module.code[source])[:2]))
            if str(lower) in terms:
                terms.remove(str(lower))
                index = terms[0] if terms else index
        return LoweredHandle(resource, index, operands["nonuniform"] != "false")

    def _find_loads(self, record: ListedRecord) -> None:
        """Record each load from a resource's global as a handle. A library gets handles so."""
        flow, code = self._flow, self._module.code
        variable = self._module.variables.get(record.variable or "")
        for user in flow.users.get(variable, ()) if variable is not None else ():
            element = _ELEMENT.search(code[user])
            is_address = flow.opcodes[user] == "getelementptr"
            for load in flow.users.get(user, ()) if is_address else [user]:
                if flow.opcodes[load] == "load":
                    self.handles[load] = LoweredHandle(
                        self._declare_record(record, load),
                        element[1] if element else "0",
                        "!dx.nonuniform" in code[user],
                    )

    def _declare_record(self, record: ListedRecord, id: int) -> int:
        """Return the id of a record's resource, which is `id` if the record is new."""
        if (resource := self._ids.setdefault(record, id)) in self.declarations:
            return resource
        register_class, is_bound = record.type.register_class, record.lower != U32
        assert register_class, "every record has a class"
        place = Register(record.space, record.lower, register_class, record.length)
        source = f"Record {record.number} of the {register_class}s in !dx.resources"
        self.declarations[id] = Declaration(
            id=id,
            name=record.name,
            label=record.name or (str(place) if is_bound else f"{register_class} {record.number}"),
            type=record.type,
            length=record.length,
            origin=Origin.EXPLICIT if is_bound else Origin.IMPLICIT,
            set=record.space if is_bound else None,
            binding=record.lower if is_bound else None,
            symbol=str(record.statement),
            has_counter=record.has_counter,
            binding_reason=(
                f"{source} says {place}."
                if is_bound
                else f"{source} has no register. A library leaves that choice to the linker."
            ),
        )
        return id

    def _unlisted(
        self, id: int, register_class: RegisterClass, fallback_label: str, reason: str
    ) -> Declaration:
        """Declare a resource that has no record, from what the users of its handle say."""
        type, label, has_counter = self._describe(id)
        kind = _KIND_OF_CLASS.get(register_class, ResourceKind.Invalid)
        type = type or type_of_record(register_class, kind, "")
        return Declaration(
            id=id,
            name=None,
            label=label or fallback_label or UNKNOWN_TYPE,
            type=type,
            length=1,
            origin=Origin.EXPLICIT,
            set=None,
            binding=None,
            symbol=str(id),
            has_counter=has_counter,
            binding_reason=reason,
        )

    def _describe(self, id: int) -> _Description:
        """Read a handle's annotation, and then the cast that `legalize` leaves, which says more."""
        description = _Description()
        if annotations := self._users(id, "annotateHandle"):
            id = annotations[0]
            flags, details = _members(self._operands(id, "annotateHandle")["properties"], 2)
            type = type_of_properties(flags, details)
            description = _Description(type, "", type.writable and bool(flags & COUNTER_BIT))
        for cast in self._users(id, "casthandle")[:1]:
            if call := parse_call(self._module.code[cast]):
                type = handle_type(first_type(call.returns))
                return description._replace(type=type, label=written_name(call.result))
        return description

    def _users(self, value: int, name: str) -> list[int]:
        """Return the calls of a DXIL operation or a resource intrinsic that take a value."""
        callees = ((id, self._flow.callees.get(id, "")) for id in self._flow.users.get(value, ()))
        return [
            id
            for id, callee in callees
            if name in (operation_of(callee), resource_intrinsic(callee)[1])
        ]


def _members(constant: str, count: int) -> list[int]:
    """Return the numbers in a constant struct. Raises `ValueError` if it has other members."""
    if constant == "zeroinitializer":
        return [0] * count
    return [int(value_of(member.strip())) & U32 for member in constant.strip("{ }").split(",")]
