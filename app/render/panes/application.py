"""The application's side in the table of stages: its column, and its push constants."""

from collections.abc import Sequence
from itertools import islice

from ....compiler.model.application import EVERY_STAGE, Application, Slot
from ....compiler.model.place import Place
from ....compiler.model.target import SPIRV
from ....compiler.model.vulkan import stage_names
from ....compiler.pipeline import Pipeline
from ....compiler.prose import listed
from ..rows import Fragment, Row, wrap

_MOST_IN_A_CELL = 4


def idle_places(applications: Sequence[Application]) -> list[Place]:
    """Vulkan's bindings get a row even if no stage uses them. Ranges are drawn as bars instead."""
    return [slot.place for own in applications if own.target == SPIRV for slot in own.slots]


def bound_lines(
    applications: Sequence[Application], place: Place, is_fault: bool
) -> list[list[Fragment]]:
    slots = [slot for own in applications for slot in own.slots if slot.place.overlaps(place)]
    if not slots:
        return [[("nothing", "error")] if is_fault else [("·", "muted")]]
    # Stages often carry a copy each of one root signature.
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


def push_constant_rows(pipeline: Pipeline, width: int) -> list[Row]:
    lines = [
        [
            (f"  {title.removeprefix('the ')}  ", "muted"),
            (own.label, "name"),
            (f"  {own.extent}", ""),
        ]
        for title, trace in zip(pipeline.titles, pipeline.traces, strict=True)
        for own in trace.program.push_constants
        if own.used
    ]
    lines += [
        [
            ("  layout  ", "muted"),
            (f"{own.size:,} bytes at {own.offset:,}", ""),
            (f"  {'|'.join(stage_names(own.stages))}", "muted"),
        ]
        for application in pipeline.applications
        for own in application.push_ranges
    ]
    rows = [Row(part) for line in lines[:32] for part in wrap(line, width, 4)]
    return [Row([("Push constants", "title")]), *rows] if rows else []
