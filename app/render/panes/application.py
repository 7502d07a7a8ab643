"""Draws the application's column in the Stages pane, and the push constants below the table."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ....compiler.model.application import EVERY_STAGE, Application, PushRange, Slot
from ....compiler.model.place import Place
from ....compiler.model.target import SPIRV
from ....compiler.model.vulkan import stage_names
from ....compiler.pipeline import Pipeline
from ....compiler.prose import listed
from ..rows import Fragment, Row, wrap

_MOST_IN_A_CELL = 4


def idle_places(applications: Sequence[Application]) -> list[Place]:
    """Return the bindings of Vulkan layouts, which get a row even if no stage uses them.

    A root signature's ranges are drawn as bars instead.
    """
    return [
        slot.place
        for application in applications
        if application.target == SPIRV
        for slot in application.slots
    ]


def bound_lines(
    applications: Sequence[Application], place: Place, is_fault: bool
) -> list[list[Fragment]]:
    """Describe what the application binds at a place, with a line for each slot."""
    slots = [
        slot
        for application in applications
        for slot in application.slots
        if slot.place.overlaps(place)
    ]
    if not slots:
        return [[("nothing", "error")] if is_fault else [("·", "muted")]]
    # Several stages often carry copies of one root signature.
    lines = dict.fromkeys(tuple(_describe(slot, "error" if is_fault else "")) for slot in slots)
    return [list(line) for line in islice(lines, _MOST_IN_A_CELL)]


def _describe(slot: Slot, role: str) -> list[Fragment]:
    if slot.place.register_class:
        stages = "" if slot.stages == EVERY_STAGE else f"  {listed(slot.stages)}"
        return [(f"{slot.place}  ", role or "place"), (slot.kind, role), (stages, "muted")]
    count = "" if slot.length == 1 else f"[{slot.length}]"
    stages = "|".join(stage_names(slot.stages))
    return [
        (slot.kind + count, role),
        (f"  {stages}", "muted"),
        (slot.name and f"  {slot.name}", "muted"),
    ]


def edit_rows(
    applications: Sequence[tuple[Application, Application]], flags: Sequence[str], width: int
) -> list[Row]:
    """List how what-ifs have changed the flags, and each application from its first version."""
    lines: list[list[Fragment]] = [[("  DXC's flags  ", "muted"), (line, "")] for line in flags]
    for old, new in applications:
        lines += [[("  - ", "removed"), *part] for part in _parts_only_in(old, new)]
        lines += [[("  + ", "added"), *part] for part in _parts_only_in(new, old)]
    rows = [Row(part) for line in lines for part in wrap(line, width, 4)]
    return [Row([("✎ Edited", "title")]), *rows] if rows else []


def _parts_only_in(application: Application, other: Application) -> Iterator[list[Fragment]]:
    shared = set(other.slots)
    for slot in application.slots:
        if slot not in shared:
            place = [] if slot.place.register_class else [(f"{slot.place}  ", "place")]
            yield [*place, *_describe(slot, "")]
    for push_range in application.push_ranges:
        if push_range not in other.push_ranges:
            yield [("push constants  ", "muted"), *_describe_range(push_range)]
    for flag in sorted(application.flags - other.flags):
        yield [("RootFlags  ", "muted"), (flag, "")]


def _describe_range(push_range: PushRange) -> list[Fragment]:
    return [
        (f"{push_range.size:,} bytes at {push_range.offset:,}", ""),
        (f"  {'|'.join(stage_names(push_range.stages))}", "muted"),
    ]


def push_constant_rows(pipeline: Pipeline, width: int) -> list[Row]:
    lines = [
        [
            (f"  {title.removeprefix('the ')}  ", "muted"),
            (block.label, "name"),
            (f"  {block.extent}", ""),
        ]
        for title, trace in zip(pipeline.titles, pipeline.traces, strict=True)
        for block in trace.program.push_constants
        if block.used
    ]
    lines += [
        [("  layout  ", "muted"), *_describe_range(push_range)]
        for application in pipeline.applications
        for push_range in application.push_ranges
    ]
    rows = [Row(part) for line in lines[:32] for part in wrap(line, width, 4)]
    return [Row([("Push constants", "title")]), *rows] if rows else []
