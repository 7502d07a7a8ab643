"""DXC's numbering for Vulkan, after `DeclResultIdMapper::decorateResourceBindings`.

It serves `vk::binding` first, then registers, then the implicit resources, and last the heaps.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypedDict

from ...model.declaration import Declaration, Origin
from ...model.dxc_flags import heap_flag
from ...model.heap import COUNTER_SUFFIX, Heap
from ...model.hlsl import GLOBALS, Annotations, Whole
from ...model.marks import MarkRule
from ...model.place import Binding, Place, Register, RegisterClass
from ...model.resource import Resource
from ...model.step import Placement, Step
from ...numbering.rules import annotation, why_not_lowest
from ...numbering.slots import Slots
from .numbering import DxcNumbering, Pinned, in_order
from .vulkan_steps import (
    ByAttribute,
    ByMap,
    ByRegister,
    KeepUnused,
    PinGlobals,
    PinHeap,
    PinIdleHeap,
    RealHeaps,
    RemoveNumbered,
    TakeHeap,
    TakeLowest,
)

_NEVER_SHIFTED = ("RaytracingAccelerationStructure", "TextureBuffer", "SubpassInput")
"""The types to which `getImplicitRegisterType` gives no letter."""


class _Effect(TypedDict):
    """The keyword arguments with which a step says what it has placed."""

    resources: list[int]
    placements: list[Placement]


class Run(NamedTuple):
    """What DXC numbers as one variable: a resource, a struct of resources or a flattened array."""

    label: str
    parts: list[Declaration]
    written: Annotations
    length: int
    """How many bindings in a row the run reserves."""

    @property
    def first(self) -> Declaration:
        return self.parts[0]

    @property
    def is_flattened(self) -> bool:
        return _whole_of(self.first) is not None

    def starting_at(self, place: Place) -> _Effect:
        """Return the effect of a step that gives the run's first binding this place."""
        placements = [
            Placement(part.id, Binding(place.set, place.binding + _offset(part)))
            for part in self.parts
        ]
        return {"resources": [part.id for part in self.parts], "placements": placements}


class DxcVulkan(DxcNumbering):
    mark_rule = MarkRule.IN_BRACKETS
    numbers_unused = True

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        slots, waiting = Slots(), self._runs(in_order(declarations))
        views = [view for view in declarations if view.origin == Origin.HEAP]
        yield from self._pin_heaps(slots, views)
        for rule in (self._by_attribute, self._by_register, self._lowest_free):
            steps = [(run, rule(slots, run)) for run in waiting]
            yield from (step for _, step in steps if step)
            waiting = [run for run, step in steps if step is None]
        yield from self._bind_heaps(slots, views)
        if unused := self.unused(declarations):
            step = KeepUnused if self.flags.preserves_bindings else RemoveNumbered
            labels = [declaration.label for declaration in unused]
            yield step(labels, resources=[declaration.id for declaration in unused])

    @cached_property
    def _arrays_reserve_runs(self) -> bool:
        """Whether a global struct of resources makes every array reserve a run of bindings."""
        hlsl = self.program.hlsl
        return hlsl is not None and any(variable.whole for variable in hlsl.variables)

    def _runs(self, declarations: Sequence[Declaration]) -> list[Run]:
        """Group the declarations into the runs that DXC numbers, keeping their order."""
        runs: dict[object, Run] = {}
        for declaration in declarations:
            key: object = declaration.id
            label, length = declaration.label, 1
            whole = _whole_of(declaration)
            if whole and declaration.is_counter:
                # DXC reserves one binding for an array of counters, even if it then flattens it.
                key, label = (whole.name, whole.span, COUNTER_SUFFIX), whole.name + COUNTER_SUFFIX
            elif whole:
                key, label, length = (whole.name, whole.span), whole.name, whole.length
            elif self._arrays_reserve_runs and not declaration.is_counter:
                length = max(declaration.length, 1)
            run = runs.setdefault(key, Run(label, [], _written(declaration), length))
            run.parts.append(declaration)
        return list(runs.values())

    def _pin_heaps(self, slots: Slots, views: Sequence[Declaration]) -> Iterator[Step]:
        for heap, place in self.flags.heaps_at.items():
            if not self.flags.register_map:  # -fvk-bind-register reserves nothing at all.
                slots.reserve(place.set, place.binding, f"the {heap.noun}", Origin.HEAP)
            ids = [view.id for view in views if view.heap == heap]
            placements = [Placement(id, place) for id in ids]
            step = PinHeap if ids else PinIdleHeap
            yield step(heap.noun, place, heap, resources=ids, placements=placements)

    def _by_attribute(self, slots: Slots, run: Run) -> Step | None:
        """Place a run that a what-if, -fvk-bind-register or an attribute places, or return None."""
        first, written = run.first, run.written
        if place := first.asked:
            _reserve(slots, run, place)
            return Pinned(run.label, place, **run.starting_at(place))
        if self.flags.register_map:
            return self._by_map(run)
        binding = written.counter_binding if first.is_counter else written.vk_binding
        if binding is None:
            return None
        place = Binding(first.set or 0, binding)
        return ByAttribute(
            run.label,
            place,
            run.length,
            run.is_flattened,
            shared_with=_reserve(slots, run, place),
            counter=first.is_counter,
            register="" if first.is_counter else written.register_name,
            names_set=first.is_counter or written.vk_set is not None,
            **run.starting_at(place),
        )

    def _by_map(self, run: Run) -> Step:
        first, written = run.first, run.written
        if run.label == GLOBALS and (place := self.flags.globals_at):
            return PinGlobals(run.label, place, None, **run.starting_at(place))
        if first.is_counter:
            raise self.refusal(
                first, f"with -fvk-bind-register there can be no counter, and {run.label} is one"
            )
        if written.register is None:
            needs = "-fvk-bind-globals" if run.label == GLOBALS else "a register"
            raise self.refusal(first, f"with -fvk-bind-register, {run.label} needs {needs}")
        register_class = RegisterClass.of_letter(written.letter)
        register = Register(self._space_of(written), written.register, register_class)
        if (place := self.flags.register_map.get(register)) is None:
            raise self.refusal(
                first, f"no -fvk-bind-register maps {register}, the register of {run.label}"
            )
        has_attribute = written.vk_binding is not None
        return ByMap(run.label, place, str(register), has_attribute, **run.starting_at(place))

    def _space_of(self, written: Annotations) -> int:
        return (self.flags.default_set or 0) if written.space is None else written.space

    def _by_register(self, slots: Slots, run: Run) -> Step | None:
        """Place a run at its register plus its shift, or return None if it names no register."""
        first, written = run.first, run.written
        if first.is_counter or written.register is None:
            return None
        set, letter = first.set or 0, written.shift_letter
        shift = self.flags.shift(letter, set)
        place = Binding(set, written.register + (shift.amount if shift else 0))
        same_letter = (other for other in self.flags.shifts if other.letter == letter)
        return ByRegister(
            run.label,
            place,
            run.length,
            run.is_flattened,
            shared_with=_reserve(slots, run, place),
            register=written.register_name,
            shift=shift,
            combined=letter != written.letter,
            skipped_shift=None if shift else next(same_letter, None),
            **run.starting_at(place),
        )

    def _lowest_free(self, slots: Slots, run: Run) -> Step:
        first, flags = run.first, self.flags
        pinned = flags.globals_at if run.label == GLOBALS else None
        set = pinned.set if pinned else first.set or 0
        letter = _implicit_letter(first)
        shift_of_letter = flags.shift(letter, set)
        shift = shift_of_letter if flags.shifts_implicit else None
        start = shift.amount if shift else 0
        if pinned:
            place = Binding(set, pinned.binding + start)
            return PinGlobals(run.label, place, shift, **run.starting_at(place))
        place, taken = slots.take(set, run.label, Origin.IMPLICIT, start, run.length)
        return TakeLowest(
            run.label,
            place,
            run.length,
            run.is_flattened,
            taken,
            shift,
            skipped_shift=None if shift else shift_of_letter,
            unshiftable=flags.shifts_implicit and not letter,
            counter=first.is_counter,
            on_demand=bool(first.turn),
            cause=first.turn,
            used=any(part.id in self.program.used for part in run.parts),
            **run.starting_at(place),
        )

    def _bind_heaps(self, slots: Slots, views: Sequence[Declaration]) -> Iterator[Step]:
        if views and self.flags.has_real_heaps:
            yield RealHeaps(resources=[view.id for view in views])
            return
        is_mapped = bool(self.flags.register_map)
        for heap in Heap:
            arrays = [view for view in views if view.heap == heap]
            if not arrays or heap in self.flags.heaps_at:
                continue
            if is_mapped and heap != Heap.COUNTER:
                raise self.refusal(
                    arrays[0], f"with -fvk-bind-register, the {heap.noun} needs {heap_flag(heap)}"
                )
            place, taken = slots.take(0, f"the {heap.noun}", Origin.HEAP)
            ids = [array.id for array in arrays]
            placements = [Placement(id, place) for id in ids]
            yield TakeHeap(
                heap.noun, place, heap, taken, is_mapped, resources=ids, placements=placements
            )

    def summary(self, resource: Resource, scope: str = "") -> str:
        label, place, flags = resource.label, resource.place, self.flags
        within = f" in {scope}" if scope else ""
        if place is None:
            return f"{label} comes from a real heap, which needs no binding."
        if resource.heap and resource.heap in flags.heaps_at:
            return f"{heap_flag(resource.heap)} puts the {resource.heap.noun} at {place}."
        if resource.heap and flags.register_map:
            return (
                f"The {resource.heap.noun} took {place}{within}, because -fvk-bind-register marks"
                " no binding as taken."
            )
        if resource.heap:
            return (
                f"The {resource.heap.noun} took {place}, the lowest binding free{within} once"
                " all else was bound."
            )
        declaration = self.program.declarations[resource.id]
        written = _written(declaration)
        if label == GLOBALS and flags.globals_at and not declaration.asked:
            return f"-fvk-bind-globals puts {label} at {place}."
        if resource.origin != Origin.EXPLICIT:
            return f"{label} names no binding, and took {place}, the lowest one free{within}."
        has_attribute = written.vk_binding is not None and not flags.register_map
        if declaration.asked or resource.is_counter or has_attribute:
            return f"{label} asks for {place} itself{within}."
        if flags.register_map:
            how = "-fvk-bind-register maps to"
        elif shift := flags.shift(written.shift_letter, place.set):
            how = f"{shift} makes"
        else:
            how = "with no shift is"
        return f"{label} is register {written.register_name}{within}, which {how} {place}."

    def correction(self, resource: Resource, guess: Place, earlier: Sequence[Resource]) -> str:
        is_free = not any(other.place and other.place.overlaps(guess) for other in earlier)
        if is_free and guess.binding < (resource.binding or 0):
            return (
                f"{guess} is free, but the search starts at a shift, or needs several"
                " bindings in a row."
            )
        return why_not_lowest(resource, guess, earlier, "binding is free")

    def can_pin(self, resource: Resource) -> bool:
        written = self.program.declarations[resource.id].written
        return not (written and written.whole) and not resource.is_counter

    def pin(self, resource: Resource, place: Place) -> str:
        if resource.heap:
            return f"pass {heap_flag(resource.heap)} {place.binding} {place.set}"
        if resource.label == GLOBALS:
            shift = self.flags.shift("b", place.set) if self.flags.shifts_implicit else None
            if shift and shift.amount > place.binding:
                return f"put the loose variables in a cbuffer, declared {annotation(place)}"
            unshifted = place.binding - (shift.amount if shift else 0)
            return f"pass -fvk-bind-globals {unshifted} {place.set}"
        written = self.program.declarations[resource.id].annotations
        if self.flags.register_map:
            register = f"{written.letter}{written.register} {self._space_of(written)}"
            return (
                f"pass -fvk-bind-register {register} {place.binding} {place.set} in place of"
                " its mapping"
            )
        return super().pin(resource, place)

    def pin_counter(self, counter: Resource, place: Place) -> str:
        if counter.heap:
            return f"pass {heap_flag(counter.heap)} {place.binding} {place.set}"
        return f"declare {counter.counter_of} with [[vk::counter_binding({place.binding})]]"


def _whole_of(declaration: Declaration) -> Whole | None:
    """Return the struct or flattened array that a resource is numbered with.

    A part that a what-if has pinned is numbered by itself.
    """
    return declaration.written.whole if declaration.written and not declaration.asked else None


def _offset(declaration: Declaration) -> int:
    whole = _whole_of(declaration)
    return whole.offset if whole else 0


def _written(declaration: Declaration) -> Annotations:
    """Return the annotations that count. A part of a struct or array takes those of the whole."""
    whole = _whole_of(declaration)
    return whole.annotations if whole else declaration.annotations


def _implicit_letter(declaration: Declaration) -> str:
    """Return the letter whose shift -fvk-auto-shift-bindings applies, or "" if there is none."""
    variable = declaration.written
    if variable is None or declaration.is_counter or variable.type.startswith(_NEVER_SHIFTED):
        return ""
    is_struct_member = "." in variable.name
    return "" if is_struct_member else variable.letter


def _reserve(slots: Slots, run: Run, place: Place) -> str | None:
    """Reserve the run's bindings. Return the name of a resource that already holds one of them."""
    bindings = range(place.binding, place.binding + run.length)
    holders = [
        slots.reserve(place.set, binding, run.label, Origin.EXPLICIT) for binding in bindings
    ]
    return next(filter(None, holders), None)
