"""These steps turn handle calls into DXIL operations."""

from collections.abc import Sequence

from ...ir.calls import integer
from ...model.place import Place
from ...model.step import Excerpt, Step, step_class
from ...prose import sentences
from .properties import Field


@step_class
class LowerHandle(Step):
    """What the steps that lower a bound handle and a heap handle have in common."""

    phase = "Lower"

    resource: str
    value: str
    index: str
    nonuniform: bool
    marked: bool
    """Whether the walk back from the index meets `nonuniformindex`."""
    operation: str
    words: list[int]
    fields: list[Field]
    """The fields of the ResourceProperties that `words` encodes, from shader model 6.6 on."""
    cast: bool

    @property
    def path(self) -> Sequence[int]:
        return self.statements if self.nonuniform else ()

    @property
    def _shared_reason(self) -> str:
        summary = ", ".join(field.meaning for field in self.fields if field.word == 0)
        return sentences(
            summary and f"annotateHandle then says what it is: {self.words[0]} is “{summary}”.",
            self._nonuniform_reason,
            self.cast and "A cast stands in for the users that are not lowered here.",
        )

    @property
    def _nonuniform_reason(self) -> str:
        if self.nonuniform and self.marked:
            return "Non-uniform is true: the walk back from the index meets nonuniformindex."
        if self.nonuniform:
            return "Non-uniform is true: the call says so."
        if self.marked:
            return "The index is marked non-uniform, but a range of 1 never gets the flag."
        if integer(self.index) is None:
            return "Non-uniform is false: the walk back from the index meets no mark."
        return ""

    @property
    def excerpt(self) -> Excerpt:
        lines = []
        for number, word in enumerate(self.words):
            lines.append((f"word {number} = {word}", f"{word:#010x}"))
            fields = (field for field in self.fields if field.word == number)
            for _, low, high, value, meaning in fields:
                bits = f"bit  {low}" if low == high else f"bits {low}-{high}"
                lines.append((f"  {bits:<10} = {value:<4}", meaning))
        return Excerpt("ResourceProperties", lines)


@step_class
class LowerBinding(LowerHandle):
    rule = "lower-binding"

    place: Place
    lower: int
    register: str
    record: int | None

    @property
    def title(self) -> str:
        return f"lower {self.resource}"

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.value} is a handle of {self.resource}, at {self.place}.",
            "It becomes createHandleFromBinding, which carries the whole range."
            if self.words
            else "Below shader model 6.6 it becomes createHandle, which names record"
            f" {self.record} of its class.",
            f"The register is absolute: {self.lower} + index {self.index} gives {self.register}.",
            self._shared_reason,
        )

    @property
    def excerpt(self) -> Excerpt:
        if self.words:
            return super().excerpt
        lines = [(f"record = {self.record}", str(self.place)), (f"register = {self.register}", "")]
        return Excerpt("createHandle", lines)


@step_class
class LowerHeap(LowerHandle):
    rule = "lower-heap"

    heap: str

    @property
    def title(self) -> str:
        return f"lower {self.value}"

    @property
    def reason(self) -> str:
        return sentences(
            f"DirectX has real heaps, so {self.value} needs no register. It becomes",
            f"createHandleFromHeap, for descriptor {self.index} of the {self.heap} heap.",
            self._shared_reason,
        )


@step_class
class HeapNeedsModel(Step):
    rule = "heap-needs-sm66"
    phase = "Lower"
    error = "createHandleFromHeap needs shader model 6.6"

    value: str
    shader_model: str

    @property
    def title(self) -> str:
        return f"{self.value} needs model 6.6"

    @property
    def reason(self) -> str:
        return (
            f"{self.value} comes from a heap, but createHandleFromHeap needs shader model 6.6 (DXIL"
            f" 1.6) and the target is {self.shader_model}. Lowering ends here."
        )


@step_class
class LowerCounter(Step):
    rule = "lower-counter"
    phase = "Lower"

    resource: str

    @property
    def title(self) -> str:
        return f"counter of {self.resource}"

    @property
    def reason(self) -> str:
        return (
            "A DirectX counter has no handle or register of its own: it belongs to the descriptor."
            f" bufferUpdateCounter takes the handle of {self.resource} itself."
        )


@step_class
class RemoveMark(Step):
    rule = "remove-mark"
    phase = "Clean up"

    value: str
    operand: str

    @property
    def title(self) -> str:
        return f"remove {self.value}"

    @property
    def reason(self) -> str:
        return (
            "The non-uniform flags are now operands of the handles, so the mark has done its work."
            f" Its users take {self.operand} directly."
        )
