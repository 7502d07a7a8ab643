"""Which indices differ from lane to lane, from where, and whether they are marked as doing so."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..model.marks import MarkRule
from ..model.word import Word
from ..reach import path_to, shortest_paths
from .graph import Dataflow
from .node import Node, Op, Variation

_OPAQUE = frozenset({Op.WAVE, Op.EFFECT})
"""Variation stops here: a wave operation's result is uniform, and an effect's is unknown."""


class IndexKind(Word):
    CONSTANT = "constant"
    UNIFORM = "uniform"
    MARKED = "marked"
    UNMARKED = "unmarked"
    """The index varies, and the compiler sees no mark on it."""
    UNKNOWN = "unknown"


class Judgement(NamedTuple):
    """What is known of the index of one handle."""

    kind: IndexKind
    path: list[Node]
    """For an unmarked index, the nodes from the source of its variation to the index."""
    is_per_instance: bool = False
    """Whether the index varies only with the instance that is drawn."""
    has_lost_mark: bool = False
    """Whether a mark stands on the way to the index, and the compiler does not carry it on."""


class Uniformity:
    """Works out whether the index of each handle is uniform, varying or marked as non-uniform.

    A mark is a `NonUniformResourceIndex`. Each property, such as varying by lane, is kept as a map
    from a node to the input that gave it the property. A node where the property starts maps to
    itself, so following the map leads to the cause.
    """

    def __init__(self, graph: Dataflow, marks: MarkRule, producer: Uniformity | None = None):
        """`producer` is the analysis of the stage that writes the inputs, if that is known."""
        self._graph = graph
        self._mark_rule = marks
        self._producer = producer

    def judge(self, handle: Node) -> Judgement:
        indices = handle.operands
        if self._is_marked(handle):
            return Judgement(IndexKind.MARKED, [])
        if handle.number is not None:
            return Judgement(IndexKind.CONSTANT, [])
        has_lost_mark = any(index in self._past_marks for index in indices)
        for varying in (self._per_lane, self._per_instance, self._past_marks):
            for index in indices:
                if index in varying:
                    path, is_per_instance = path_to(index, varying), varying is self._per_instance
                    return Judgement(IndexKind.UNMARKED, path, is_per_instance, has_lost_mark)
        is_unknown = any(index in self._unknown for index in indices)
        return Judgement(IndexKind.UNKNOWN if is_unknown else IndexKind.UNIFORM, [])

    def variation_of_output(self, location: object) -> Variation:
        """Say how the output at a location varies. An unknown output is taken to vary by lane."""
        outputs = self._outputs.get(location, [])
        causes = list(outputs)
        if len(outputs) > 1:  # The choice among the statements that write the output matters too.
            causes += [guard for output in outputs for guard in output.guards]
        if not outputs or any(node in self._per_lane for node in causes):
            return Variation.LANE
        is_per_instance = any(node in self._per_instance for node in causes)
        return Variation.INSTANCE if is_per_instance else Variation.NONE

    def _is_marked(self, handle: Node) -> bool:
        if handle.is_marked:
            return True
        match self._mark_rule:
            case MarkRule.ANYWHERE:
                return any(index in self._behind_any_mark for index in handle.operands)
            case MarkRule.WHOLE_INDEX:
                return any(index.copies_mark for index in handle.operands)
            case MarkRule.IN_BRACKETS:
                return handle.has_mark_in_brackets

    @cached_property
    def _per_lane(self) -> dict[Node, Node]:
        return shortest_paths(self._sources_of(Variation.LANE), self._takers)

    @cached_property
    def _per_instance(self) -> dict[Node, Node]:
        return shortest_paths(self._sources_of(Variation.INSTANCE), self._takers)

    @cached_property
    def _past_marks(self) -> dict[Node, Node]:
        """The marked values, and those that vary because they are computed from one."""
        return shortest_paths(self._marks, self._takers)

    @cached_property
    def _behind_any_mark(self) -> dict[Node, Node]:
        """The values that depend on a mark through any input, which LLVM treats as marked."""
        return shortest_paths(self._marks, self._graph.users)

    @cached_property
    def _unknown(self) -> dict[Node, Node]:
        """The values that depend on an unknown function, or on an uncalled function's parameter."""
        unknown = (
            node
            for node in self._graph.nodes
            if node.op == Op.EFFECT or (node.op == Op.JOIN and not (node.operands or node.sources))
        )
        return shortest_paths(unknown, self._takers)

    @cached_property
    def _marks(self) -> list[Node]:
        return [node for node in self._graph.nodes if node.op == Op.MARK]

    @cached_property
    def _outputs(self) -> dict[object, list[Node]]:
        outputs: dict[object, list[Node]] = {}
        for node in self._graph.nodes:
            if node.op == Op.OUTPUT and node.location is not None:
                outputs.setdefault(node.location, []).append(node)
        return outputs

    def _sources_of(self, variation: Variation) -> list[Node]:
        return [node for node, how in self._sources if how == variation]

    @cached_property
    def _sources(self) -> list[tuple[Node, Variation]]:
        """The nodes that vary whatever their operands are, each with its kind of variation."""
        sources = []
        for node in self._graph.nodes:
            if node.op is Op.ATOMIC or node.op is Op.COUNT:
                sources.append((node, Variation.LANE))
            elif node.variation is not Variation.NONE:
                if self._producer and node.location is not None:
                    sources.append((node, self._producer.variation_of_output(node.location)))
                else:
                    sources.append((node, node.variation))
        return sources

    def _takers(self, value: Node) -> Iterator[Node]:
        """Yield the users of a value that vary if the value does."""
        for user in self._graph.users(value):
            if user.op not in _OPAQUE and (user.op is not Op.CALL or value in user.sources):
                yield user
