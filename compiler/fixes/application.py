"""Proposes changes to the application: to its Vulkan layout, or to its root signature."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..checks.application import Demand, Misfit, describe_binding, describe_type, misfits
from ..checks.goals import CoverPushConstants, CoverRootConstants, ToggleRootFlag
from ..checks.rules.root_signature import needed_registers
from ..checks.rules.vulkan_layout import visible_ranges
from ..limits import U32
from ..model.application import EVERY_STAGE, Application, PushRange, Slot
from ..model.binding_flags import VARIABLE_COUNT
from ..model.change import Fix
from ..model.needs import needed_slot, spell_range, spell_table, stages_of, whole_words
from ..model.place import Place
from ..model.root_signature import MOST_DWORDS, VISIBILITIES, RootKind
from ..model.target import SPIRV
from ..model.vulkan import stage_names
from ..prose import listed


def changes_to_bind(
    application: Application, place: Place, demands: Sequence[Demand]
) -> Iterator[Fix]:
    """Yield the changes that would let an application meet all the demands on one place."""
    if application.target == SPIRV:
        yield _change_binding(application, place, demands)
    else:
        yield from filter(_is_within_budget, _change_parameters(application, place, demands))


def _change_binding(layout: Application, place: Place, demands: Sequence[Demand]) -> Fix:
    """Build the fix that adds a binding to a Vulkan layout, or changes the one that is there."""
    needed = needed_slot(place, [(member.resource, shader_type) for member, shader_type in demands])
    old = [slot for slot in layout.slots if slot.place == place]
    if (slot := layout.bindings.get(place)) is None:
        addition = f"add {describe_binding(needed)} to set {place.set} of the layout"
        for lower in layout.slots:
            is_below = lower.place.set == place.set and lower.place.binding < place.binding
            if is_below and VARIABLE_COUNT in lower.flags:
                return _end_variable_count(layout, lower, needed, addition)
        return _with_slot([addition], layout, needed._replace(span=layout.span), old)
    faults = {misfit for demand in demands for misfit in misfits(slot, demand)}
    instructions = []
    if Misfit.TYPE in faults:
        slot = slot._replace(kind=needed.kind, mutable_types=needed.mutable_types)
        instructions.append(f"give {place} the descriptorType {describe_type(slot)} in the layout")
    if Misfit.COUNT in faults:
        slot = slot._replace(length=needed.length)
        instructions.append(f"give {place} a descriptorCount of {slot.length:,} in the layout")
    if Misfit.STAGE in faults:
        missing = listed(stage_names(needed.stages - slot.stages))
        slot = slot._replace(stages=slot.stages | needed.stages)
        instructions.append(f"add {missing} to the stageFlags of {place} in the layout")
    return _with_slot(instructions, layout, slot, old)


def _end_variable_count(layout: Application, last: Slot, added: Slot, addition: str) -> Fix:
    """Build the fix that adds a binding and takes the variable count off the last binding.

    A binding may have a variable count only while no binding is added above it.
    """
    fixed = last._replace(flags=tuple(flag for flag in last.flags if flag != VARIABLE_COUNT))
    slots = [fixed if slot is last else slot for slot in layout.slots if slot.place != added.place]
    changed = replace(layout, slots=[*slots, added._replace(span=layout.span)])
    removal = f"remove {VARIABLE_COUNT} from {last.place}, which is then not the last binding"
    return Fix([addition, removal], applications={layout: changed})


def _change_parameters(
    signature: Application, place: Place, demands: Sequence[Demand]
) -> Iterator[Fix]:
    """Yield the changes that make a root signature cover a place, the smallest first."""
    stages, needed = {demand.shader_type for demand in demands}, needed_registers(place)
    seen = [slot for slot in signature.slots if any(map(slot.is_visible_to, stages))]
    covering = signature.covering(place)
    if descriptor := next((slot for slot in covering if slot in seen), None):
        words = f"put {spell_table([place], descriptor.stages)} in place of {descriptor.name}"
        table = _table(signature, place, descriptor.stages)._replace(parameter=descriptor.parameter)
        yield _with_slot([words], signature, table, [descriptor])
    elif partial := [slot for slot in seen if slot.place.overlaps(needed)]:
        whole = _spanning([needed, *(slot.place for slot in partial)])
        ranges = listed(str(slot.place) for slot in partial)
        words = f"put {spell_range(whole)} in a table, in place of {ranges}"
        index = next((slot.parameter for slot in partial if slot.parameter is not None), None)
        table = _table(signature, whole, stages.union(*(slot.stages for slot in partial)))
        yield _with_slot([words], signature, table._replace(parameter=index), partial)
    else:
        for hidden in covering[:1]:
            words = (
                f"give {hidden.place} the visibility SHADER_VISIBILITY_ALL in the root signature"
            )
            yield _with_slot([words], signature, hidden._replace(stages=EVERY_STAGE), [hidden])
        added = needed if any(slot.place.overlaps(place) for slot in seen) else place
        words = f"add {spell_table([added], stages)} to the root signature"
        yield _with_slot([words], signature, _table(signature, added, stages))


def _spanning(places: Sequence[Place]) -> Place:
    first, last = min(place.binding for place in places), max(place.last for place in places)
    return replace(places[0], binding=first, slots=last - first + 1 if last < U32 else 0)


def _table(signature: Application, place: Place, stages: Collection[str]) -> Slot:
    """Return a descriptor table for a place, visible to `stages`.

    A root parameter is visible to one graphics stage, or else to all stages.
    """
    is_for_one = len(stages) == 1 and set(stages) <= set(VISIBILITIES)
    visible = frozenset(stages) if is_for_one else EVERY_STAGE
    return Slot(
        place, RootKind.TABLE, place.slots, visible, signature.span, f"the table of {place}"
    )


def _with_slot(
    instructions: Sequence[str], application: Application, new: Slot, old: Collection[Slot] = ()
) -> Fix:
    """Build the fix that puts the slot `new` in place of the slots `old`."""
    slots = [*(slot for slot in application.slots if slot not in old), new]
    return Fix(instructions, applications={application: replace(application, slots=slots)})


def _is_within_budget(fix: Fix) -> bool:
    """Say whether a fix keeps each root signature within 64 DWORDs.

    A signature that is already larger has an error of its own, and only must not grow.
    """
    return all(
        _dwords(new) <= max(_dwords(old), MOST_DWORDS) for old, new in fix.applications.items()
    )


def _dwords(signature: Application) -> int:
    """Return the size of a root signature. The ranges of one table share a name, and count once."""
    costs: dict[str, int] = {RootKind.TABLE: 1, RootKind.DESCRIPTOR: 2, RootKind.SAMPLER: 0}
    return sum({slot.name: costs.get(slot.kind, slot.length) for slot in signature.slots}.values())


def changes_to_cover(
    goal: CoverPushConstants | CoverRootConstants | ToggleRootFlag,
) -> Iterator[Fix]:
    """Yield the changes for a goal that no move of a resource can reach."""
    match goal:
        case CoverPushConstants():
            yield _change_push_ranges(goal)
        case CoverRootConstants(signature, slot, dwords):
            longer = f"give {slot.name} num32BitConstants = {dwords}, and set them all"
            fix = _with_slot([longer], signature, slot._replace(length=dwords), [slot])
            yield from filter(_is_within_budget, [fix])
            words = (
                f"put {spell_range(slot.place)} in place of {slot.name}, and bind a buffer to it"
            )
            descriptor = slot._replace(kind=RootKind.DESCRIPTOR, length=1)
            yield _with_slot([words], signature, descriptor, [slot])
        case ToggleRootFlag(signature, flag):
            words = f"remove {flag} from" if flag in signature.flags else f"add {flag} to"
            changed = replace(signature, flags=signature.flags ^ {flag})
            yield Fix([f"{words} RootFlags"], applications={signature: changed})


def _change_push_ranges(goal: CoverPushConstants) -> Fix:
    """Build the fix that makes a stage's push constant range cover a block.

    Vulkan allows a stage only one range, so its existing ranges are merged.
    """
    layout, block, shader_type = goal
    old, stages = visible_ranges(layout, shader_type), stages_of([shader_type])
    start = min([block.offset, *(range.offset for range in old)]) // 4 * 4
    size = whole_words(max([block.end, *(range.end for range in old)]) - start)
    flags, extent = listed(stage_names(stages)), f"offset {start} and size {size}"
    if not old:
        words = f"add a push constant range for {flags}, with {extent}"
    elif len(old) == 1:
        words = f"give the range for {flags} the offset {start} and the size {size}"
    else:
        words = f"put one push constant range, with {extent}, in place of those for {flags}"
    new = PushRange(start, size, stages.union(*(range.stages for range in old)), layout.span)
    ranges = [*(range for range in layout.push_ranges if range not in old), new]
    return Fix([words], applications={layout: replace(layout, push_ranges=ranges)})
