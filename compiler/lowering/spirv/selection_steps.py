"""These steps of instruction selection each show the SPIR-V assembly that they stand for."""

from collections.abc import Sequence

from ...ir.tokens import escape
from ...limits import U32
from ...model.place import Place
from ...model.step import Excerpt, Step, step_class
from ...prose import counted, listed, sentences
from .assembly import EXCERPT_TITLE, spirv_id

_CORE_SINCE = {
    "SPV_EXT_descriptor_indexing": "core in SPIR-V 1.5",
    "VK_EXT_descriptor_indexing": "core in Vulkan 1.2",
}


@step_class
class EmitVariable(Step):
    rule = "variable"
    phase = "Variables"

    resource: str
    name: str | None
    place: Place
    storage_class: str
    length: int
    element: tuple[str, ...]
    counter_of: str | None
    calls: int
    merged: list[str]
    name_clash: bool

    @property
    def title(self) -> str:
        return self.resource

    @property
    def reason(self) -> str:
        shapes = {0: "a runtime array", 1: "a plain variable"}
        shape = shapes.get(self.length, f"an array of {self.length}")
        return sentences(
            f"{self.resource} becomes {shape} in the {self.storage_class} storage class, decorated",
            f"with set {self.place.set} and binding {self.place.binding}.",
            "This is what the driver and reflection see.",
            self.counter_of
            and f"A counter takes the name, range and index of its buffer, {self.counter_of}.",
            self.calls > 1 and f"All {self.calls} calls with this name become this one variable.",
            self.merged
            and "The name alone identifies a variable, so LLVM silently folds"
            f" {listed(self.merged)} into it.",
            self.length == U32
            and "LLVM takes a range of -1 literally; only 0 gives a runtime array.",
            self.name is None and "The call gives no name, which LLVM 22 and later need.",
            self.name_clash
            and "An empty name, or that of a function or global, makes LLVM emit the variable"
            " twice.",
        )

    @property
    def excerpt(self) -> Excerpt:
        lines = [
            f'OpName %var "{escape(self.name or "")}"',
            f"OpDecorate %var DescriptorSet {self.place.set}",
            f"OpDecorate %var Binding {self.place.binding}",
            *self.element,
        ]
        if self.length == 0:
            lines.append("%array = OpTypeRuntimeArray %type")
        elif self.length > 1:
            lines.append(f"%array = OpTypeArray %type %uint_{self.length}")
        pointee = "%type" if self.length == 1 else "%array"
        lines.append(f"%ptr = OpTypePointer {self.storage_class} {pointee}")
        lines.append(f"%var = OpVariable %ptr {self.storage_class}")
        return Excerpt(EXCERPT_TITLE, [(line, "") for line in lines], lines[1:3])


@step_class
class NoVariable(Step):
    rule = "no-variable"
    phase = "Variables"

    resource: str
    place: Place
    counted: bool

    @property
    def title(self) -> str:
        return f"{self.resource}: none"

    @property
    def reason(self) -> str:
        label = self.resource
        return sentences(
            f"Only the counter of {label} is used, so the buffer gets no variable."
            if self.counted
            else f"Nothing that {label} gives reaches a side effect, so it gets no variable.",
            f"It keeps {self.place} all the same: bindings were handed out before this was known.",
        )


@step_class
class Increment(Step):
    rule = "increment"
    phase = "Operations"

    resource: str
    value: str
    delta: int
    index: str | None

    @property
    def title(self) -> str:
        return f"{self.rule} {self.resource}"

    @property
    def reason(self) -> str:
        return (
            f"An access chain reaches the integer in {self.resource}, and OpAtomicIAdd adds"
            f" {self.delta}. {self._result}"
        )

    @property
    def _result(self) -> str:
        return (
            "The atomic returns the old value. That is the first free element, just where an append"
            " should write, so an increment gives the old value."
        )

    @property
    def excerpt(self) -> Excerpt:
        base, lines = spirv_id(self.resource), []
        if (index := self.index) is not None:
            element = spirv_id(index) if index.startswith("%") else f"%uint_{index}"
            lines.append((f"%block = OpAccessChain %ptr {base} {element}", "the buffer's index"))
            base = "%block"
        delta = f"%int_{self.delta}".replace("-", "n")
        lines.append((f"%count = OpAccessChain %ptr_uint {base} %uint_0", "member 0"))
        add = f"%old = OpAtomicIAdd %uint %count %uint_1 %uint_0 {delta}"
        lines.append((add, "Device, relaxed"))
        if self.delta < 0:
            lines.append((f"%new = OpIAdd %uint %old {delta}", "what is left"))
        return Excerpt(EXCERPT_TITLE, lines)


class Decrement(Increment):
    rule = "decrement"

    @property
    def _result(self) -> str:
        return (
            "The atomic returns the old value, which is one past the last element. A consume must"
            f" read the last, so {self.delta} is added again: a decrement gives the new value."
        )


@step_class
class DecorateNonUniform(Step):
    rule = "nonuniform"
    phase = "Operations"

    value: str
    arrays: list[str]
    single: list[str]
    indirect: bool

    @property
    def title(self) -> str:
        return f"NonUniform {self.value}"

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.value} is marked as differing from lane to lane. The call vanishes, and",
            "NonUniform decorates its operand and all that is computed from it: arithmetic, access",
            "chains, loads and counters.",
            self.arrays
            and f"That reaches {listed(self.arrays)}, so the driver may not assume one descriptor"
            " for a whole wave.",
            self.single
            and f"It has no effect on {listed(self.single)}: a range of 1 ignores the index.",
            not (self.arrays or self.single) and "Here it reaches no resource's index.",
        )

    @property
    def excerpt(self) -> Excerpt:
        index = spirv_id(self.value)
        lines = [(f"OpDecorate {index} NonUniform", "")]
        if self.indirect:
            index = "%index"
            lines.append((f"OpDecorate {index} NonUniform", "computed from it"))
        for array in map(spirv_id, self.arrays[:4]):
            lines.append((f"OpDecorate {array}_i NonUniform", "and what is loaded from it"))
            lines.append((f"{array}_i = OpAccessChain %ptr {array} {index}", ""))
        return Excerpt(EXCERPT_TITLE, lines)

    @property
    def path(self) -> Sequence[int]:
        return self.statements


@step_class
class Requirements(Step):
    """A step that lists what Vulkan must support, each with the first resource that needs it."""

    rule = "requirements"
    phase = "Requirements"

    capabilities: dict[str, str]
    features: dict[str, str]
    extensions: dict[str, str]

    @property
    def title(self) -> str:
        return "capabilities and features"

    @property
    def reason(self) -> str:
        vulkan = [name for name in self.extensions if name.startswith("VK")]
        features = self.features
        return sentences(
            f"For its resources the module must declare {listed(self.capabilities)}.",
            features
            and f"The device needs {counted(len(features), 'feature')}: {listed(features)}.",
            vulkan and f"Extensions: {listed(vulkan)}.",
            "RuntimeDescriptorArray" in self.capabilities
            and "This is what Vulkan needs: LLVM 22 forgets RuntimeDescriptorArray, and 23 does for"
            " buffers.",
        )

    @property
    def excerpt(self) -> Excerpt:
        lines = [(f"OpCapability {name}", label) for name, label in self.capabilities.items()]
        for name, label in self.extensions.items():
            code = f'OpExtension "{name}"' if name.startswith("SPV") else f"; extension {name}"
            lines.append((code, _CORE_SINCE.get(name, label)))
        lines += [(f"; feature {name}", "") for name in self.features]
        return Excerpt(EXCERPT_TITLE, lines)
