"""The steps of DXC's numbering for Vulkan, and their reasons."""

from ...model.dxc_flags import Shift, heap_flag
from ...model.heap import Heap
from ...model.place import Place
from ...model.step import Choice, Decision, HeapDecision, Step, step_class
from ...numbering.slots import HeldSlot, lowest_free
from ...prose import listed, sentences
from .numbering import RemoveUnused


def _run_of_bindings(resource: str, count: int, is_flattened: bool) -> str:
    if count == 1:
        return ""
    if is_flattened:
        return f"{resource} is flattened, and takes {count} bindings in a row."
    return (
        f"Because another global is a struct of resources, DXC reserves {count} bindings in a row"
        f" for the array {resource}, which stays one variable on the first of them."
    )


def _sharing(holder: str | None) -> str:
    return f"{holder} is there already, and DXC says nothing." if holder else ""


@step_class
class ByAttribute(Decision):
    rule = "vk-binding"
    phase = "Reserve"

    resource: str
    place: Place
    count: int
    flattened: bool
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
            self.register and f"The register, {self.register}, counts only for Direct3D.",
            not self.names_set and "The attribute names no set, so the default set is meant.",
            _run_of_bindings(self.resource, self.count, self.flattened),
            _sharing(self.shared_with),
        )


@step_class
class ByRegister(Choice):
    rule = "register"
    phase = "Registers"

    resource: str
    place: Place
    count: int
    flattened: bool
    shared_with: str | None
    register: str
    shift: Shift | None
    combined: bool
    skipped_shift: Shift | None
    """A shift for this letter that does not apply, because it names another space."""

    @property
    def reason(self) -> str:
        opening, shift = f"{self.resource} is register {self.register}", self.shift
        return sentences(
            f"{opening}, and -fvk-{shift.letter}-shift adds {shift.amount}: {self.place}."
            if shift
            else f"{opening}, and no shift applies: its number is the binding and its space"
            f" the set, {self.place}.",
            self.skipped_shift
            and f"{self.skipped_shift} shifts only space{self.skipped_shift.space}.",
            self.combined and "As a combined image sampler, it goes by the shift of t registers.",
            _run_of_bindings(self.resource, self.count, self.flattened),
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
            "The flag reserves nothing, so an implicit resource may land there too.",
        )


@step_class
class TakeLowest(Choice):
    rule = "implicit"
    phase = "Implicit"

    resource: str
    place: Place
    count: int
    flattened: bool
    taken: list[HeldSlot]
    shift: Shift | None
    skipped_shift: Shift | None
    """The shift that would apply with -fvk-auto-shift-bindings."""
    unshiftable: bool
    """Whether that flag is given, but has no letter for this kind of resource."""
    counter: bool
    on_demand: bool
    cause: str
    used: bool

    @property
    def reason(self) -> str:
        return sentences(
            f"{self.resource} names no binding, and is next in the order of the declarations."
            if not self.counter
            else f"{self.resource} is a hidden buffer that needs a binding in its buffer's set.",
            self.cause,
            self.on_demand
            and "Such counters come after all declared resources, in the order in which DXC"
            " compiles the code that asks for them: the entry point first, and then its callees.",
            not self.used
            and f"{self.resource} is unused, but DXC numbers before it removes dead code.",
            self.shift
            and f"With -fvk-auto-shift-bindings the search starts at {self.shift.amount}, the"
            f" shift of {self.shift.letter} registers.",
            self.skipped_shift
            and f"{self.skipped_shift} does not apply, because {self.resource} has no register;"
            " -fvk-auto-shift-bindings would apply it.",
            self.unshiftable
            and "-fvk-auto-shift-bindings never shifts a counter, an acceleration structure, a"
            " TextureBuffer, a SubpassInput or a struct, so the search starts at 0.",
            _run_of_bindings(self.resource, self.count, self.flattened),
            self._search,
        )

    @property
    def _search(self) -> str:
        if not self.shift and self.count == 1:
            return lowest_free(self.place, self.taken)
        held = listed(f"{self.place.set}:{slot.binding} by {slot.holder}" for slot in self.taken)
        return sentences(held and f"Taken: {held}.", f"The lowest place that fits is {self.place}.")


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
    ignores_others: bool

    @property
    def reason(self) -> str:
        return sentences(
            f"Vulkan has no {self.heap.noun}, so DXC makes it from runtime arrays on one binding.",
            f"Without {heap_flag(self.heap)}, the heap is served last, in set 0.",
            f"-fvk-bind-register marks no binding as taken, so the heap lands on {self.place} even"
            " if a resource is there."
            if self.ignores_others
            else lowest_free(self.place, self.taken),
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
    """For SPIR-V, the unused resources go only after they have taken their bindings."""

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
