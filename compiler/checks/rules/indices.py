"""Indices into arrays and heaps: those that vary without a mark, and those read as two types."""

from collections.abc import Iterator, Sequence
from functools import cache

from ...dataflow.lookups import Lookup, lookups_in
from ...dataflow.node import Node, Op
from ...dataflow.spelling import element_text, has_several_subscripts
from ...dataflow.uniformity import IndexKind, Uniformity
from ...graph.wording import value_name
from ...model.change import MarkNonUniform
from ...model.heap import Heap
from ...model.marks import MarkRule
from ...model.resource_type import UNKNOWN_TYPE, ResourceType
from ...model.span import Span, tidy
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ...trace import Trace
from ..finding import Finding, Location, Rule, Severity
from ..goals import MarkIndices
from ..members import SHOWN, labels, locate

HEAP_INDEX_CONFLICT = Rule(
    "heap-index-conflict",
    Severity.WARNING,
    "One constant heap index is read as two descriptor types.",
)
MISSING_NONUNIFORM = Rule(
    "missing-nonuniform", Severity.WARNING, "An index varies from lane to lane and is not marked."
)
INSTANCE_INDEX = Rule(
    "instance-index", Severity.NOTE, "An index varies from instance to instance and is not marked."
)
RULES = (HEAP_INDEX_CONFLICT, MISSING_NONUNIFORM, INSTANCE_INDEX)

_BETWEEN = {"hull", "domain", "geometry", "mesh"}
"""The stages that may stand between a vertex shader's outputs and a pixel shader's inputs."""


def check_indices(pipeline: Pipeline) -> Iterator[Finding]:
    producer = cache(lambda: _producer(pipeline))
    for stage, trace in pipeline.stages():
        if not trace.lookups or (graph := trace.program.dataflow) is None:
            continue
        lookups = trace.lookups
        if any(entry.shader_type == "pixel" for entry in trace.program.entries) and producer():
            lookups = lookups_in(graph, Uniformity(graph, trace.numbering.mark_rule, producer()))
        by_handle = {
            lookup.handle: lookup
            for lookup in lookups
            if lookup.resource in trace.resources
            and trace.resources[lookup.resource].label not in pipeline.left_out
        }
        entries = [
            [by_handle[handle] for handle in handles if handle in by_handle]
            for handles in {id(handles): handles for handles in graph.entries}.values()
        ]
        live = dict.fromkeys(lookup for entry in entries for lookup in entry)
        yield from _check_marks(pipeline, stage, list(live))
        for entry in entries:
            yield from _check_constants(pipeline, stage, entry)


def _producer(pipeline: Pipeline) -> Uniformity | None:
    """Return the analysis of the vertex shader that feeds a pixel shader, if one clearly does."""
    entries = list(pipeline.entries())
    vertex_stages = [stage for stage, entry in entries if entry.shader_type == "vertex"]
    if len(vertex_stages) != 1 or any(entry.shader_type in _BETWEEN for _, entry in entries):
        return None
    vertex = pipeline.traces[vertex_stages[0]]
    graph = vertex.program.dataflow
    return Uniformity(graph, vertex.numbering.mark_rule) if graph else None


def _check_marks(pipeline: Pipeline, stage: int, lookups: Sequence[Lookup]) -> Iterator[Finding]:
    """Report the varying indices that are not marked as non-uniform.

    There is a finding for each place where a caller wrote such an index. Without source, there is a
    finding for each resource.
    """
    groups: dict[object, list[Lookup]] = {}
    for lookup in lookups:
        if lookup.handle.number is None and lookup.judgement.kind == IndexKind.UNMARKED:
            caller = lookup.span if lookup.handle.index else lookup.resource
            groups.setdefault((caller, lookup.judgement.is_per_instance), []).append(lookup)
    for group in groups.values():
        yield _unmarked(pipeline, stage, group)


def _unmarked(pipeline: Pipeline, stage: int, lookups: Sequence[Lookup]) -> Finding:
    trace, first = pipeline.traces[stage], lookups[0]
    members = [pipeline.member(stage, lookup.resource) for lookup in lookups]
    _, path, is_per_instance, has_lost_mark = first.judgement
    subject = f"the index of {_array_name(members[0])}"
    if first.handle.index:
        subject = f"{first.index}, an index into {_array_name(members[0])},"
    causes = [f"The index comes from {_chain(trace, path)}."]
    if is_per_instance:
        causes.append("That is uniform only in a draw of one instance.")
    else:
        causes.append(
            "Unmarked, a driver may use one lane's descriptor for the whole wave. It works on some"
            " GPUs only."
        )
    if has_lost_mark:
        causes.append(trace.numbering.mark_rule.value)
    wording = _how_to_mark(trace, members[0], first)
    marks = {(lookup.handle.statement, _place_for_mark(trace, lookup)): None for lookup in lookups}
    return Finding(
        INSTANCE_INDEX if is_per_instance else MISSING_NONUNIFORM,
        f"{subject} varies from {'instance to instance' if is_per_instance else 'lane to lane'},"
        " and is not marked",
        labels(members),
        _locations(members, lookups, path[0]),
        causes,
        goal=MarkIndices(
            f"if a draw has several instances, {wording}" if is_per_instance else wording,
            [(stage, MarkNonUniform(handle, span)) for handle, span in marks if handle is not None],
        ),
        path=[node.id for node in (*path, first.handle)],
        root=_place_for_mark(trace, first),
        is_about_a_path=True,
    )


def _array_name(member: StageResource) -> str:
    resource = member.resource
    return resource.heap if resource.heap and member.trace.program.is_source else resource.label


def _chain(trace: Trace, path: Sequence[Node]) -> str:
    """Spell the values that lead from the source of an index to the index."""
    steps = (node for node in path if node.op is not Op.ADDRESS)
    names = list(dict.fromkeys(filter(None, (value_name(trace.program, node) for node in steps))))
    if len(names) > SHOWN:
        names = [*names[: SHOWN // 2], "…", *names[-SHOWN // 2 :]]
    return " → ".join(names)


def _locations(
    members: Sequence[StageResource], lookups: Sequence[Lookup], source: Node
) -> list[Location]:
    """Point at each index, then down the calls to where it is used, and last at its source."""
    locations: dict[tuple[Span, str], Location] = {}

    def add(member: StageResource, label: str, node: Node, span: Span | None) -> None:
        location = locate(member, label, node.id)
        location = location._replace(span=span or location.span)
        locations.setdefault((location.span, label), location)

    for member, lookup in zip(members, lookups, strict=True):
        add(
            member,
            f"{_array_name(member)} is indexed by {lookup.index}",
            lookup.handle,
            lookup.span,
        )
    member, handle = members[0], lookups[0].handle
    if handle.index and (via := handle.index.via):
        for call in via[1:]:
            add(member, f"it is passed on to {call.function}", handle, call.span)
        add(member, f"{via[-1].function} takes the descriptor here", handle, handle.index.subscript)
    if source.span:
        add(member, "this value differs between lanes", source, source.span)
    return list(locations.values())


def _place_for_mark(trace: Trace, lookup: Lookup) -> Span | None:
    """Return where a mark takes effect: at the caller, unless it would be lost on the way."""
    if (index := lookup.handle.index) is None:
        return None
    return index.subscript if trace.numbering.mark_rule is MarkRule.IN_BRACKETS else index.argument


def _how_to_mark(trace: Trace, member: StageResource, lookup: Lookup) -> str:
    """Return the instruction that marks an index, in the user's language and words."""
    array, span = member.resource.heap or member.resource.label, _place_for_mark(trace, lookup)
    if span is None or lookup.handle.index is None:
        index = lookup.index if lookup.index.isidentifier() else "…"
        return trace.program.language.nonuniform.format(array=array, index=index)
    written = lookup.handle.index
    function = trace.program.language.mark
    if index_in_macro := written.in_macros.get(span):
        macro = span.quote.partition("(")[0].strip()
        return f"in the macro {macro}, put {function} around what becomes {index_in_macro}"
    mark = f"{function}({tidy(span.quote)})"
    if span != written.subscript:
        return f"pass {mark}"
    if written.via:
        return f"write {mark} in {written.via[-1].function}"
    if has_several_subscripts(written.text):
        return f"write {mark} in {element_text(array, written.text)}"
    return f"write {element_text(array, mark)}"


def _check_constants(
    pipeline: Pipeline, stage: int, lookups: Sequence[Lookup]
) -> Iterator[Finding]:
    """Find the constant indices that one entry point reads as several kinds of descriptor."""
    resources = pipeline.traces[stage].resources
    readers: dict[tuple[Heap, int], list[Lookup]] = {}
    for lookup in lookups:
        resource, index = resources[lookup.resource], lookup.handle.number
        if resource.heap and index is not None and _view(resource.type):
            readers.setdefault((resource.heap, index), []).append(lookup)
    for (heap, index), same in readers.items():
        views = list(dict.fromkeys(_view(resources[lookup.resource].type) for lookup in same))
        if len(views) < 2:
            continue
        members = [pipeline.member(stage, lookup.resource) for lookup in same]
        locations = []
        for member, lookup in zip(members, same, strict=True):
            type = member.resource.type
            label = f"index {index} as {lookup.handle.type or type.hlsl}, {_view(type)}"
            location = locate(member, label, lookup.handle.id)
            locations.append(location._replace(span=lookup.span or location.span))
        yield Finding(
            HEAP_INDEX_CONFLICT,
            f"descriptor {index} of the {heap.noun} is read as {listed(views)}",
            labels(members),
            locations,
            [
                "An element of a heap holds one descriptor at a time, so all but one of these"
                " reads are undefined."
            ],
            advice=["put each resource at a heap index of its own"],
            path=[lookup.handle.id for lookup in same],
        )


def _view(type: ResourceType) -> str:
    """Return the kind of descriptor that a type needs, or nothing if the type is not known."""
    if type.hlsl == UNKNOWN_TYPE or not (type.descriptor or type.register_class):
        return ""
    return type.descriptor or f"{type.register_class} {type.kind.name}"
