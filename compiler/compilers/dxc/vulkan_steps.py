"""The steps of DXC's numbering for Vulkan, and their reasons."""

from ...model.dxc_flags import Shift, heap_flag
from ...model.heap import Heap
from ...model.place import Place
from ...model.step import Choice, Decision, HeapDecision, Step, step_class
from ...numbering.slots import HeldSlot, lowest_free
from ...prose import listed, sentences
from .numbering import RemoveUnused


def _flattened(count: int) -> str:
    return f"It is flattened, and takes {count} bindings in a row." if count > 1 else ""


def _sharing(holder: str | None) -> str:
    return f"{holder} is there already, and DXC says nothing." if holder else ""


@step_class
class ByAttribute(Decision):
    rule = "vk-binding"
    phase = "Reserve"

    resource: str
    place: Place
    count: int
    shared_with: str | None
    counter: bool
    register: str
    names_set: bool

    @property
    def reason(self) -> str:
        return sentences(
            f"vk::counter_binding gives {self.resource} binding {self.place.binding}, in"
            " its buffer's set."
            if self.counter
            else f"vk::binding gives {self.resource} {self.place}, and no shift applies to that.",
            self.register and f"Its register, {self.register}, counts only for Direct3D.",
            not self.names_set and "The attribute names no set, so the default set is meant.",
            _flattened(self.count),
            _sharing(self.shared_with),
        )


@step_class
class ByRegister(Choice):
    rule = "register"
    phase = "Registers"

    resource: str
    place: Place
    count: int
    shared_with: str | None
    register: str
    shift: Shift | None
    combined: bool

    @property
    def reason(self) -> str:
        opening, shift = f"{self.resource} is register {self.register}", self.shift
        return sentences(
            f"{opening}, and -fvk-{shift.letter}-shift adds {shift.amount}: {self.place}."
            if shift
            else f"{opening}, and no shift applies: its number is the binding and its space"
            f" the set, {self.place}.",
            self.combined and "As a combined image sampler, it goes by the shift of t registers.",
            _flattened(self.count),
            _sharing(self.shared_with),
            self.shared_with and "Vulkan has no register classes: only a shift keeps them apart.",
        )


@step_class
class ByMap(Decision):
    rule = "bind-register"
    phase = "Registers"

    resource: str
    place: Place
    register: str
    has_attribute: bool

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.resource} is register {self.register}, which -fvk-bind-register maps"
            f" to {self.place}.",
            self.has_attribute and "With that flag, DXC ignores its vk::binding.",
        )


@step_class
class PinGlobals(Decision):
    rule = "bind-globals"
    phase = "Implicit"

    resource: str
    place: Place
    shift: Shift | None

    @property
    def reason(self) -> str:
        return sentences(
            f"-fvk-bind-globals puts {self.resource} at {self.place}.",
            self.shift
            and f"With -fvk-auto-shift-bindings, that includes the {self.shift.amount} of"
            " -fvk-b-shift.",
            "It reserves nothing, so an implicit resource may land there too.",
        )


@step_class
class TakeLowest(Choice):
    rule = "implicit"
    phase = "Implicit"

    resource: str
    place: Place
    count: int
    taken: list[HeldSlot]
    shift: Shift | None
    counter: bool
    on_demand: bool
    used: bool

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.resource} names no binding, and is next in the order of the declarations."
            if not self.counter
            else f"{self.resource} is a hidden buffer that needs a binding in its buffer's set.",
            self.on_demand
            and "The counter of an RWStructuredBuffer is made when the code first asks for it, so"
            " it comes after all that is declared. (DXC 1.6 makes one right after every such"
            " buffer.)",
            not self.used
            and f"{self.resource} is unused, but DXC numbers before it removes dead code.",
            self.shift
            and f"With -fvk-auto-shift-bindings the search starts at {self.shift.amount}, the"
            f" shift of {self.shift.letter} registers.",
            _flattened(self.count),
            self._search,
        )

    @property
    def _search(self) -> str:
        if not self.shift and self.count == 1:
            return lowest_free(self.place, self.taken)
        held = listed(f"{self.place.set}:{slot.binding} by {slot.holder}" for slot in self.taken)
        return sentences(
            held and f"Taken: {held}.", f"The lowest place that will do is {self.place}."
        )


@step_class
class PinHeap(HeapDecision):
    rule = "bind-heap"
    phase = "Reserve"

    resource: str
    place: Place
    heap: Heap

    @property
    def reason(self) -> str:
        return f"{heap_flag(self.heap)} puts the {self.resource} at {self.place}, before all else."


@step_class
class PinIdleHeap(Step):
    rule = "bind-heap"
    phase = "Reserve"

    resource: str
    place: Place
    heap: Heap

    @property
    def title(self) -> str:
        return f"keep {self.place} free"

    @property
    def reason(self) -> str:
        return (
            f"{heap_flag(self.heap)} reserves {self.place}, although the shader does not use"
            f" the {self.resource}."
        )


@step_class
class TakeHeap(HeapDecision, Choice):
    rule = "heap"
    phase = "Heap"

    resource: str
    place: Place
    heap: Heap
    taken: list[HeldSlot]

    @property
    def reason(self) -> str:
        return sentences(
            f"Vulkan has no {self.heap.noun}, so DXC makes it from runtime arrays on one binding.",
            f"Without {heap_flag(self.heap)}, it is served last and in set 0.",
            lowest_free(self.place, self.taken),
        )


class RealHeaps(Step):
    rule = "descriptor-heap"
    phase = "Heap"

    @property
    def title(self) -> str:
        return "heaps need no binding"

    @property
    def reason(self) -> str:
        return "With -fspv-use-descriptor-heap the heaps are Vulkan's own, and lie in no set."


class RemoveNumbered(RemoveUnused):
    phase = "Clean up"

    @property
    def reason(self) -> str:
        return (
            f"{self.subject}, so the binary has no variable there. But DXC removes dead code only"
            " now, after the numbering: nothing moves down into the gap. LLVM removes it first."
        )


@step_class
class KeepUnused(Step):
    rule = "preserve-bindings"
    phase = "Clean up"

    unused: list[str]

    @property
    def title(self) -> str:
        return f"keep {listed(self.unused, 2)}, unused"

    @property
    def reason(self) -> str:
        return f"-fspv-preserve-bindings keeps what is unused in the binary: {listed(self.unused)}."
