"""What a module needs bound, as `diff` compares it: from the module itself, or from a lock file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from .compiler import Compiler
from .program import Entry
from .push_constant import PushConstant
from .resource import Resource


@dataclass(frozen=True)
class Snapshot:
    """One side of a diff.

    An older lock file has only the resources, and then only they are compared.
    """

    resources: Sequence[Resource]
    push_constants: Sequence[PushConstant] | None = None
    stages: Mapping[int, frozenset[str]] = field(default_factory=dict)
    """For each resource, the types of the shaders that use it."""
    compiler: Compiler | None = None
    is_binary: bool = False
    is_outline: bool = False


def stages_by_resource(entries: Iterable[Entry]) -> dict[int, frozenset[str]]:
    """Return the types of the shaders that use each resource, by the resource's id."""
    stages: dict[int, frozenset[str]] = {}
    for type, resources in {(entry.shader_type, entry.resources) for entry in entries}:
        alone = frozenset({type})
        stages |= {id: stages[id] | alone if id in stages else alone for id in resources}
    return stages
