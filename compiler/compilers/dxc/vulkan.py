"""DXC's `decorateResourceBindings`: `vk::binding`, then registers, then the rest, then heaps."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...model.declaration import Declaration, Origin
from ...model.dxc_flags import Shift, heap_flag
from ...model.heap import Heap
from ...model.hlsl import GLOBALS, Annotations
from ...model.place import Binding, Place, Register, RegisterClass
from ...model.resource import Resource
from ...model.step import Placement, Step
from ...numbering.rules import annotation
from ...numbering.slots import Slots
from ..clang.numbering import why_not_lowest
from .numbering import DxcNumbering, Pinned, annotations_of, in_order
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


class Run(NamedTuple):
    """What is numbered as one: a resource, or the parts of a struct or flattened array."""

    label: str
    parts: list[Declaration]
    written: Annotations
    length: int

    @property
    def first(self) -> Declaration:
        return self.parts[0]

    def at(self, place: Place) -> dict[str, Any]:
        """The fields of a step that puts its first binding there."""
        placements = [
            Placement(own.id, Binding(place.set, place.binding + _offset(own)))
            for own in self.parts
        ]
        return {"resources": [own.id for own in self.parts], "placements": placements}


class DxcVulkan(DxcNumbering):
    numbers_unused = True

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        slots, runs = Slots(), _runs(in_order(declarations))
        views = [own for own in declarations if own.origin == Origin.HEAP]
        yield from self._pin_heaps(slots, views)
        waiting = runs
        for rule in (self._by_attribute, self._by_register, self._lowest_free):
            steps = [(run, rule(slots, run)) for run in waiting]
            yield from (step for _, step in steps if step)
            waiting = [run for run, step in steps if step is None]
        yield from self._bind_heaps(slots, views)
        if unused := self.unused(declarations):
            step = KeepUnused if self.flags.preserves_bindings else RemoveNumbered
            yield step([own.label for own in unused], resources=[own.id for own in unused])

    def _pin_heaps(self, slots: Slots, views: Sequence[Declaration]) -> Iterator[Step]:
        for heap, place in self.flags.heaps_at.items():
            slots.reserve(place.set, place.binding, f"the {heap.noun}", Origin.HEAP)
            ids = [view.id for view in views if view.heap == heap]
            placements = [Placement(id, place) for id in ids]
            step = PinHeap if ids else PinIdleHeap
            yield step(heap.noun, place, heap, resources=ids, placements=placements)

    def _by_attribute(self, slots: Slots, run: Run) -> Step | None:
        first, written = run.first, run.written
        if place := first.asked:
            _reserve(slots, run, place)
            return Pinned(
                run.label, place, resources=[first.id], placements=[Placement(first.id, place)]
            )
        if self.flags.register_map:
            return self._by_map(run)
        binding = written.counter_binding if first.is_counter else written.vk_binding
        if binding is None:
            return None
        place = Binding(first.set or 0, binding)
        shared_with = _reserve(slots, run, place)
        ignored = "" if first.is_counter else written.register_name
        names_set = first.is_counter or written.vk_set is not None
        return ByAttribute(
            run.label,
            place,
            run.length,
            shared_with,
            first.is_counter,
            ignored,
            names_set,
            **run.at(place),
        )

    def _by_map(self, run: Run) -> Step:
        first, written = run.first, run.written
        if run.label == GLOBALS and (place := self.flags.globals_at):
            return PinGlobals(run.label, place, None, **run.at(place))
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
        return ByMap(
            run.label, place, str(register), written.vk_binding is not None, **run.at(place)
        )

    def _space_of(self, written: Annotations) -> int:
        return (self.flags.default_set or 0) if written.space is None else written.space

    def _shift_of(self, written: Annotations, set: int) -> Shift | None:
        return self.flags.shift("t" if _is_combined_sampler(written) else written.letter, set)

    def _by_register(self, slots: Slots, run: Run) -> Step | None:
        first, written = run.first, run.written
        if first.is_counter or written.register is None:
            return None
        shift = self._shift_of(written, first.set or 0)
        place = Binding(first.set or 0, written.register + (shift.amount if shift else 0))
        shared_with = _reserve(slots, run, place)
        return ByRegister(
            run.label,
            place,
            run.length,
            shared_with,
            written.register_name,
            shift,
            _is_combined_sampler(written),
            **run.at(place),
        )

    def _lowest_free(self, slots: Slots, run: Run) -> Step:
        first, flags = run.first, self.flags
        pinned = flags.globals_at if run.label == GLOBALS else None
        set = pinned.set if pinned else first.set or 0
        letter = first.written.letter if first.written and not first.is_counter else ""
        is_struct = run.length > 1 and any("." in own.label for own in run.parts)
        shift = flags.shift(letter, set) if flags.shifts_implicit and not is_struct else None
        start = shift.amount if shift else 0
        if pinned:
            place = Binding(set, pinned.binding + start)
            return PinGlobals(run.label, place, shift, **run.at(place))
        place, taken = slots.take(set, run.label, Origin.IMPLICIT, start, run.length)
        owner = self.program.declarations.get(first.owner or -1)
        is_late = bool(owner and owner.written and owner.written.type.startswith(("RW", "Raster")))
        is_used = any(own.id in self.program.used for own in run.parts)
        return TakeLowest(
            run.label,
            place,
            run.length,
            taken,
            shift,
            first.is_counter,
            is_late,
            is_used,
            **run.at(place),
        )

    def _bind_heaps(self, slots: Slots, views: Sequence[Declaration]) -> Iterator[Step]:
        if views and self.flags.has_real_heaps:
            yield RealHeaps(resources=[view.id for view in views])
            return
        for heap in Heap:
            own = [view for view in views if view.heap == heap]
            if not own or heap in self.flags.heaps_at:
                continue
            if self.flags.register_map:
                raise self.refusal(
                    own[0], f"with -fvk-bind-register, the {heap.noun} needs {heap_flag(heap)}"
                )
            place, taken = slots.take(0, f"the {heap.noun}", Origin.HEAP)
            placements = [Placement(view.id, place) for view in own]
            yield TakeHeap(
                heap.noun, place, heap, taken, resources=[v.id for v in own], placements=placements
            )

    def summary(self, resource: Resource, scope: str = "") -> str:
        label, place, flags = resource.label, resource.place, self.flags
        within = f" in {scope}" if scope else ""
        if place is None:
            return f"{label} comes from a real heap, which needs no binding."
        if resource.heap and resource.heap in flags.heaps_at:
            return f"{heap_flag(resource.heap)} puts the {resource.heap.noun} at {place}."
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
        if (
            declaration.asked
            or resource.is_counter
            or (written.vk_binding is not None and not flags.register_map)
        ):
            return f"{label} asks for {place} itself{within}."
        shift = self._shift_of(written, place.set)
        if flags.register_map:
            how = "-fvk-bind-register maps to"
        elif shift:
            how = f"{shift} makes"
        else:
            how = "with no shift is"
        return f"{label} is register {written.register_name}{within}, which {how} {place}."

    def correction(self, resource: Resource, guess: Place, earlier: Sequence[Resource]) -> str:
        if resource.origin == Origin.EXPLICIT or not resource.place or guess.set != resource.set:
            return self.summary(resource)
        is_free = not any(own.place and own.place.overlaps(guess) for own in earlier)
        if is_free and guess.binding < resource.place.binding:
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
        written = annotations_of(self.program.declarations[resource.id])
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


def _written(declaration: Declaration) -> Annotations:
    """A part of a struct or of a flattened array goes by the annotations of the whole."""
    whole = declaration.written.whole if declaration.written else None
    return whole.annotations if whole else annotations_of(declaration)


def _is_combined_sampler(written: Annotations) -> bool:
    return written.combined and written.letter == "s"


def _offset(declaration: Declaration) -> int:
    whole = declaration.written.whole if declaration.written else None
    return whole.offset if whole and not declaration.is_counter else 0


def _runs(declarations: Sequence[Declaration]) -> list[Run]:
    runs: dict[object, Run] = {}
    for own in declarations:
        whole = own.written.whole if own.written and not own.is_counter and not own.asked else None
        key = (whole.name, whole.span) if whole else own.id
        label, length = (whole.name, whole.length) if whole else (own.label, 1)
        runs.setdefault(key, Run(label, [], _written(own), length)).parts.append(own)
    return list(runs.values())


def _reserve(slots: Slots, run: Run, place: Place) -> str | None:
    """Give whoever had one of its bindings first."""
    bindings = range(place.binding, place.binding + run.length)
    holders = [slots.reserve(place.set, own, run.label, Origin.EXPLICIT) for own in bindings]
    return next(filter(None, holders), None)
