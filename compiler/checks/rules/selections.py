"""Indices into arrays and heaps in compiled code. indices.py does the same for IR."""

from collections.abc import Iterator

from ...model.change import MarkNonUniform
from ...model.heap import Heap
from ...model.program import Program
from ...model.use import Selection
from ...pipeline import Pipeline, StageResource
from ..finding import Finding
from ..goals import MarkIndices
from ..members import locate
from .indices import INSTANCE_INDEX, index_conflict, missing_nonuniform

_BETWEEN = {"hull", "domain", "geometry", "mesh"}
"""The stages that may stand between a vertex shader's outputs and a pixel shader's inputs."""


def check_selections(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, trace in pipeline.stages():
        varying: dict[tuple[int, bool], list[Selection]] = {}
        descriptors: dict[tuple[Heap, int], list[Selection]] = {}
        for own in trace.program.selections(_producer(pipeline, stage)):
            heap = trace.resources[own.resource].heap
            if own.variation:
                varying.setdefault((own.resource, own.is_per_instance), []).append(own)
            elif heap and isinstance(own.element, int):
                descriptors.setdefault((heap, own.element), []).append(own)
        for (id, _per_instance), selections in varying.items():
            yield _unmarked(pipeline.member(stage, id), selections)
        for (heap, index), selections in descriptors.items():
            for entry in trace.program.entries:
                readers = [
                    (member, own.statement, member.resource.type, member.resource.type.category)
                    for own in selections
                    if own.resource in entry.resources
                    and (member := pipeline.member(stage, own.resource)).resource.descriptor_type
                ]
                yield from index_conflict(heap, index, readers)


def _producer(pipeline: Pipeline, stage: int) -> Program | None:
    """The vertex shader that writes a pixel shader's inputs, if the pipeline shows that."""
    types = [[entry.shader_type for entry in trace.program.entries] for trace in pipeline.traces]
    if types[stage] != ["pixel"] or any(_BETWEEN.intersection(own) for own in types):
        return None
    vertex = [at for at, own in enumerate(types) if "vertex" in own]
    is_clear = len(vertex) == 1 and types[vertex[0]] == ["vertex"]
    return pipeline.traces[vertex[0]].program if is_clear else None


def _unmarked(member: StageResource, selections: list[Selection]) -> Finding:
    label, first = member.resource.label, selections[0]
    locations = [
        locate(member, f"{label} is indexed by {own.element}", own.statement) for own in selections
    ]
    path, names = zip(*first.variation, strict=True)
    marks = [(member.stage, MarkNonUniform(own.statement)) for own in selections]
    wording = member.trace.program.language.nonuniform.format(array=member.resource.heap or label)
    finding = missing_nonuniform(member, locations, list(names), [*path, first.statement], marks)
    if not first.is_per_instance:
        return finding
    return Finding(
        INSTANCE_INDEX,
        f"the index of {label} varies from instance to instance, and is not marked",
        [label],
        locations,
        [finding.causes[0], "That is uniform only in a draw of one instance."],
        goal=MarkIndices(f"if a draw has several instances, {wording}", marks),
        path=finding.path,
        is_about_a_path=True,
    )
