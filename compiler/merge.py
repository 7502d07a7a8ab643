"""The one layout, or root signature, that suits every stage of a pipeline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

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
    """Raises `InputError` if there is none."""
    first = pipeline.traces[0].program
    if other := next((own for own in pipeline.traces if own.program.target != first.target), None):
        raise InputError(
            other.file, f"it is for {other.program.target.title}, and {first.file} is not"
        )
    users = [
        (pipeline.member(stage, id), entry.shader_type)
        for stage, entry in pipeline.distinct_entries()
        for id in sorted(entry.resources)
    ]
    for (_, trace, resource), _ in users:
        is_unknown = resource.place and not (resource.descriptor_type or resource.register_class)
        if is_unknown or not (resource.place or resource.is_heap_view):
            at, lacks = trace.program.span(resource.id), "known type" if is_unknown else "place"
            raise InputError(
                at.file,
                f"{resource.label} has no {lacks}, so no layout can be written",
                at.line or 1,
            )
    return _layout(pipeline, users) if first.target == SPIRV else _signature(users)


def merges(pipeline: Pipeline) -> Iterator[tuple[Span, str]]:
    """A remark for each sampler that is declared apart from an image, and merged with it."""
    places: dict[Place | None, list[StageResource]] = defaultdict(list)
    for stage, _ in pipeline.stages(SPIRV):
        for member in pipeline.live(stage):
            places[member.resource.place].append(member)
    for place, members in places.items():
        samplers = [own for own in members if own.resource.type.is_sampler]
        if samplers and len(samplers) < len(members):
            _, trace, sampler = samplers[0]
            names = listed(dict.fromkeys(own.resource.label for own in members))
            remark = f"{names} share {place}, so it is one {COMBINED}"
            yield trace.program.span(sampler.id), f"{remark}; to bind them apart, move one"


def _layout(pipeline: Pipeline, users: Sequence[tuple[StageResource, str]]) -> Application:
    places: dict[Place, list[tuple[Resource, str]]] = defaultdict(list)
    for (_, _, resource), type in users:
        if resource.place:
            places[resource.place].append((resource, type))
    slots = [needed_slot(place, places[place]) for place in sorted(places, key=attrgetter("rank"))]
    for slot in slots:
        if slot.kind == MUTABLE and any(resource.count for resource, _ in places[slot.place]):
            message = (
                f"{slot.place} would need {listed(slot.mutable_types)}; emit each pipeline apart"
            )
            raise InputError(pipeline.traces[0].file, message)
    return Application(SPIRV, _NOWHERE, slots, _push_ranges(pipeline))


def _push_ranges(pipeline: Pipeline) -> list[PushRange]:
    """A stage may be in one range only."""
    extents: dict[str, tuple[int, int]] = {}
    for stage, entry in pipeline.entries():
        for block in (own for own in pipeline.traces[stage].program.push_constants if own.used):
            for type in stages_of([entry.shader_type]):
                start, end = extents.get(type, (block.offset, block.end))
                extents[type] = min(start, block.offset) // 4 * 4, whole_words(max(end, block.end))
    return [
        PushRange(
            start,
            end - start,
            frozenset(t for t in extents if extents[t] == (start, end)),
            _NOWHERE,
        )
        for start, end in sorted(set(extents.values()))
        if end > start
    ]


def _signature(users: Sequence[tuple[StageResource, str]]) -> Application:
    """Stages that have different resources on one register each get a range of their own."""
    ranges = [
        (resource.place, resource.name or "", type)
        for (_, _, resource), type in users
        if resource.place
    ]
    slots: list[Slot] = []
    for cluster in _clusters(ranges):
        types = {type for _, _, type in cluster}
        stays_whole = len({name for _, name, _ in cluster}) == 1 or not types <= set(VISIBILITIES)
        parts = (
            [cluster]
            if stays_whole
            else [
                own
                for type in sorted(types)
                for own in _clusters([r for r in cluster if r[2] == type])
            ]
        )
        slots += map(_range, parts)
    flags = {HEAP_FLAGS[r.heap] for (_, _, r), _ in users if r.heap and r.is_heap_view}
    return Application(DIRECTX, _NOWHERE, slots, flags=frozenset(flags))


_Range = tuple[Place, str, str]
"""With the resource's name and the type of shader."""


def _clusters(ranges: Sequence[_Range]) -> list[list[_Range]]:
    """Those that overlap, directly or through others."""
    clusters: list[list[_Range]] = []
    reach: Place | None = None
    for own in sorted(ranges, key=lambda own: own[0].rank):
        if reach is None or not reach.overlaps(own[0]):
            clusters.append([])
            reach = own[0]
        clusters[-1].append(own)
        reach = max(reach, own[0], key=attrgetter("last"))
    return clusters


def _range(cluster: Sequence[_Range]) -> Slot:
    first, last = cluster[0][0], max(place.last for place, _, _ in cluster)
    place = replace(first, slots=0 if last == U32 else last - first.binding + 1)
    names = ", ".join(dict.fromkeys(name for _, name, _ in cluster if name))
    return Slot(
        place,
        RootKind.TABLE,
        place.slots,
        stages_of(type for _, _, type in cluster),
        _NOWHERE,
        names,
    )
