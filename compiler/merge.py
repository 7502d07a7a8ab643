"""Builds the one layout, or root signature, that suits every stage of a pipeline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from .errors import InputError
from .limits import U32
from .model.application import Application, PushRange, Slot
from .model.needs import needed_slot, stages_of, whole_words
from .model.place import Place
from .model.resource import Resource
from .model.root_signature import HEAP_FLAGS, VISIBILITIES, RootKind
from .model.span import Span
from .model.target import DIRECTX, SPIRV
from .model.vulkan import COMBINED, MUTABLE
from .pipeline import Pipeline, StageResource
from .prose import listed

_NOWHERE = Span("", 0)


def merged_application(pipeline: Pipeline) -> Application:
    """Build one pipeline layout or root signature that suits all the stages.

    Raises `InputError` if there is none.
    """
    first = pipeline.traces[0].program
    for trace in pipeline.traces:
        if (target := trace.program.target) != first.target:
            raise InputError(trace.file, f"it is for {target.title}, and {first.file} is not")
    uses: list[tuple[Resource, str]] = []
    for stage, entry in pipeline.distinct_entries():
        for member in pipeline.members(stage, sorted(entry.resources)):
            _require_type_and_place(member)
            uses.append((member.resource, entry.shader_type))
    return _layout(pipeline, uses) if first.target == SPIRV else _signature(uses)


def _require_type_and_place(member: StageResource) -> None:
    resource = member.resource
    if resource.place and not (resource.descriptor_type or resource.register_class):
        lack = "known type"
    elif not (resource.place or resource.is_heap_view):
        lack = "place"
    else:
        return
    span = member.trace.program.span(resource.id)
    message = f"{resource.label} has no {lack}, so no layout can be written"
    raise InputError(span.file, message, span.line or 1)


def merged_samplers(pipeline: Pipeline) -> Iterator[tuple[Span, str]]:
    """Yield a remark for each sampler that is declared apart from an image, and merged with it."""
    places: dict[Place | None, list[StageResource]] = defaultdict(list)
    for stage, _ in pipeline.stages(SPIRV):
        for member in pipeline.live(stage):
            places[member.resource.place].append(member)
    for place, members in places.items():
        samplers = [member for member in members if member.resource.type.is_sampler]
        if samplers and len(samplers) < len(members):
            _, trace, sampler = samplers[0]
            names = listed(dict.fromkeys(member.resource.label for member in members))
            remark = f"{names} share {place}, so it is one {COMBINED}"
            yield trace.program.span(sampler.id), f"{remark}; to bind them apart, move one"


def _layout(pipeline: Pipeline, uses: Sequence[tuple[Resource, str]]) -> Application:
    """Build the Vulkan pipeline layout that serves all of `uses`.

    Each use is a resource with the type of shader that uses it.
    """
    places: dict[Place, list[tuple[Resource, str]]] = defaultdict(list)
    for resource, shader_type in uses:
        if resource.place:
            places[resource.place].append((resource, shader_type))
    slots = [needed_slot(place, places[place]) for place in sorted(places, key=attrgetter("rank"))]
    for slot in slots:
        if slot.kind == MUTABLE and any(resource.count for resource, _ in places[slot.place]):
            message = (
                f"{slot.place} would need {listed(slot.mutable_types)}; emit each pipeline apart"
            )
            raise InputError(pipeline.traces[0].file, message)
    return Application(SPIRV, _NOWHERE, slots, _push_ranges(pipeline))


def _push_ranges(pipeline: Pipeline) -> list[PushRange]:
    """Return the push constant ranges that the pipeline needs.

    Vulkan allows a stage only one range, so that range spans all the bytes that the stage uses.
    """
    extents: dict[str, tuple[int, int]] = {}
    for stage, entry in pipeline.entries():
        for block in pipeline.traces[stage].program.push_constants:
            for shader_type in stages_of([entry.shader_type]) if block.used else ():
                start, end = extents.get(shader_type, (block.offset, block.end))
                start, end = min(start, block.offset) // 4 * 4, whole_words(max(end, block.end))
                extents[shader_type] = start, end
    stages_by_extent: dict[tuple[int, int], set[str]] = defaultdict(set)
    for shader_type, extent in extents.items():
        stages_by_extent[extent].add(shader_type)
    return [
        PushRange(start, end - start, frozenset(stages), _NOWHERE)
        for (start, end), stages in sorted(stages_by_extent.items())
        if end > start
    ]


class _UsedRange(NamedTuple):
    place: Place
    name: str
    shader_type: str


def _signature(uses: Sequence[tuple[Resource, str]]) -> Application:
    """Build the root signature that serves all of `uses`, with a table range for each cluster."""
    ranges = [
        _UsedRange(resource.place, resource.name or "", shader_type)
        for resource, shader_type in uses
        if resource.place
    ]
    slots = [
        _table_range(part) for cluster in _clusters(ranges) for part in _by_visibility(cluster)
    ]
    flags = {HEAP_FLAGS[view.heap] for view, _ in uses if view.heap and view.is_heap_view}
    return Application(DIRECTX, _NOWHERE, slots, flags=frozenset(flags))


def _by_visibility(cluster: list[_UsedRange]) -> list[list[_UsedRange]]:
    """Split a cluster of ranges by stage, if the stages put different resources on it."""
    shader_types = {used.shader_type for used in cluster}
    if len({used.name for used in cluster}) == 1 or not shader_types <= set(VISIBILITIES):
        return [cluster]
    return [
        part
        for shader_type in sorted(shader_types)
        for part in _clusters([used for used in cluster if used.shader_type == shader_type])
    ]


def _clusters(ranges: Sequence[_UsedRange]) -> list[list[_UsedRange]]:
    """Group the ranges that overlap, directly or through other ranges."""
    clusters: list[list[_UsedRange]] = []
    furthest: Place | None = None
    for used in sorted(ranges, key=attrgetter("place.rank")):
        if furthest is None or not furthest.overlaps(used.place):
            clusters.append([])
            furthest = used.place
        clusters[-1].append(used)
        furthest = max(furthest, used.place, key=attrgetter("last"))
    return clusters


def _table_range(cluster: Sequence[_UsedRange]) -> Slot:
    """Return the one range of a descriptor table that covers a cluster."""
    first, last = cluster[0].place, max(used.place.last for used in cluster)
    place = replace(first, slots=0 if last == U32 else last - first.binding + 1)
    names = ", ".join(dict.fromkeys(used.name for used in cluster if used.name))
    stages = stages_of(used.shader_type for used in cluster)
    return Slot(place, RootKind.TABLE, place.slots, stages, _NOWHERE, names)
