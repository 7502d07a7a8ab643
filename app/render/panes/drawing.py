"""One def-use graph as lines of text: the lanes, then each value's name and what it does."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ....compiler.graph.def_use import Graph, def_use, defined_name, function_of
from ....compiler.graph.folds import Folding, fold, folded
from ....compiler.graph.story import Story
from ....compiler.ir.calls import callee_of
from ....compiler.ir.module import Function
from ....compiler.ir.tokens import NAME, canonical, unspell
from ....compiler.trace import Trace
from ..ir_text import terse
from ..rows import Fragment, Fragments, highlighted, plain, widest, width_of, wrap
from .lanes import NODE, Cells, draw_lanes, through, touches

_LONGEST_NAME = 24
_FEW = 5
"""Up to this many nodes, an edge between two neighbours gets a line of its own."""
_VALUE = re.compile(rf"%{NAME}")
_EXPRESSION = re.compile(
    r"(?P<muted>^\d[\d,]* operations.*|⋯)|(?P<keyword>\b(?:if|switch|return|or|byte)\b)"
    r"|(?P<call>\b[A-Za-z_]\w*(?=\())|(?P<number>(?<![\w.])\d[\w.]*)"
)


class Label(NamedTuple):
    name: str
    doing: Fragments
    remark: str = ""
    remark_matters: bool = False
    """Whether the remark says what the rest does not, and so may not be left out."""


class Slice:
    """Some statements, folded once for all steps, so that before and after have the same nodes."""

    def __init__(self, trace: Trace, nodes: Sequence[int], apart: Collection[int], exact: bool):
        assert trace.graph, "the pane is offered only where there is a graph"
        code = trace.graph
        self.code, self.nodes = code, nodes
        self._trace, self._apart, self._exact = trace, apart, exact
        self.folding: Folding = fold(code, nodes, frozenset(nodes) if exact else apart)
        self.story = Story(code, self.folding, trace.program)
        self._graphs: dict[int, Graph] = {}
        self._labels: dict[tuple[int, str], Label] = {}

    def graph(self, step: int) -> Graph:
        """Steps that leave the slice alone share its graph."""
        versions = self.code.history.versions
        edits = (at for id in self.nodes for at, _ in versions.get(id, ()) if at <= step)
        if (step := max(edits, default=0)) not in self._graphs:
            self._graphs[step] = folded(def_use(self.code, step, self.nodes), self.folding)
        return self._graphs[step]

    def label(self, graph: Graph, id: int) -> Label:
        key = id, graph.nodes[id]["text"]
        if key not in self._labels:
            self._labels[key] = self._label(graph, *key)
        return self._labels[key]

    def _label(self, graph: Graph, id: int, text: str) -> Label:
        code, story = self.code, self.story
        if text.startswith("@"):
            name = defined_name(text)
            return Label("", [(name if self._exact else unspell(name), "string")], "global")
        resource = code.resource_of(id)
        declared = None if resource is None else self._trace.program.declarations[resource]
        remark = story.remark(id) or (declared.type.hlsl if declared else "")
        if self._exact and id >= 0:
            name, rest = terse(text, code)
            return Label(name, rest, remark, bool(story.names.resources(id)))
        if id >= 0 and (
            id in code.handles or callee_of(text) != callee_of(code.history.text(id, 0))
        ):
            doing: Fragments = self._call(graph, id, text)
        else:
            folds = len(self.folding.members[id]) > 1
            is_open = id in self._apart and id not in code.history.versions
            sign = "▸ " if folds else "▾ " if is_open else ""
            doing = [(sign, "accent"), *highlighted(story.doing(id, text), _EXPRESSION)]
        name = story.names.of_node(id, text)
        said = name + plain(doing)
        labels = (own for named in story.names.resources(id).values() for own in named)
        unsaid = any(own.removesuffix(".counter") not in said for own in labels)
        return Label(name, doing, " · ".join(filter(None, (story.line(id), remark))), unsaid)

    def _call(self, graph: Graph, id: int, text: str) -> list[Fragment]:
        """A call that the passes deal with stays IR, but its operands take the story's names."""
        code, story = self.code, self.story
        texts = {own: graph.nodes[own]["text"] for own in graph.pred[id] if own >= 0}
        names = {defined_name(own): story.names.of_node(at, own) for at, own in texts.items()}

        def rename(match: re.Match[str]) -> str:
            name = canonical(match[0])
            value = code.value_named(name, id)
            return names.get(name) or (name if value is None else story.names.reference(value))

        return [(_VALUE.sub(rename, part), role) for part, role in terse(text, code)[1]]


class Marks(NamedTuple):
    changes: dict[int, Fragment]
    """The sign of each node that the step adds, erases or rewrites."""
    lit: Collection[int] = ()
    subjects: Collection[int] = ()


class Drawing:
    """One graph along an order of nodes. Where it lacks a node, the row has only its lanes."""

    def __init__(self, cut: Slice, graph: Graph, order: Sequence[int], marks: Marks, lanes: int):
        self._cut, self._graph, self.marks = cut, graph, marks
        self.order = order
        self._lanes = _lanes(graph, tuple(order), lanes)
        self._margin = max(map(len, self._lanes), default=0)
        self._rows = {id: row for row, id in enumerate(order)}
        self._labels = {id: self._label(id) for id in order if id in graph}
        named = (widest([own.name]) for own in self._labels.values() if width_of(own.doing))
        self._names = max((width for width in named if width <= _LONGEST_NAME), default=0)
        self._texts = {id: self._text(id, self._names) for id in self._labels}
        self._widest = max(map(width_of, self._texts.values()), default=0)

    @property
    def needed_width(self) -> int:
        """With less, a row would have to wrap."""
        remarks = [
            width_of(self._texts[id]) + 2 + len(own.remark)
            for id, own in self._labels.items()
            if own.remark_matters
        ]
        return 2 + self._margin + max([self._widest, *remarks])

    def _label(self, id: int) -> Label:
        """With the edges that no lane shows, since they lead upward."""
        label, code = self._cut.label(self._graph, id), self._cut.code
        later = [v for v in self._graph.pred[id] if self._rows.get(v, -1) >= self._rows[id]]
        if not later:
            return label
        loops = function_of(code, later[0]) is function_of(code, id)
        remark = "↺ loops back" if loops else "↺ from below"
        return label._replace(remark=f"{label.remark}  {remark}".lstrip())

    def _text(self, id: int, column: int) -> list[Fragment]:
        name, doing, *_ = self._labels[id]
        gap = " " * (max(column - widest([name]), 0) + 2) if name else ""
        return [(name, self._mark(id)[1] or "name"), *([(gap, ""), *doing] if plain(doing) else [])]

    @cached_property
    def _widest_unaligned(self) -> int:
        return max((width_of(self._text(id, 0)) for id in self._labels), default=0)

    def _mark(self, id: int) -> Fragment:
        changes, lit, subjects = self.marks
        if id in changes:
            return changes[id]
        if id in subjects:
            return "›", "accent"
        code = self._cut.code
        is_handle = id >= 0 and code.history.anchor(id) in code.handles
        return ("*", "path") if id in lit else (" ", "heap" if is_handle else "")

    def needs_link(self, row: int) -> bool:
        return len(self.order) <= _FEW and touches(self._lanes[row - 1], self._lanes[row])

    def link(self, row: int) -> list[Fragment]:
        """The lanes between a row and the one above."""
        cells = through(self._lanes[row - 1], self._lanes[row]) if row else []
        return [("  ", ""), *self._shaded(cells, "", self._margin)]

    def heading(self, row: int, function: Function) -> list[Fragment]:
        name, stage = self._cut.story.heading(function)
        lanes = self.link(row)
        return [*(lanes if plain(lanes).strip() else []), (name, "title"), (f"  {stage}", "muted")]

    def node(self, row: int, width: int, was: Fragments = ()) -> list[list[Fragment]]:
        """Its lines. `was` is its text a step ago.

        Where room is short the names give up their column, then the lanes theirs, and only then
        is a row wrapped. It is never cut.
        """
        id, lanes, margin = self.order[row], self._lanes[row], self._margin
        if id not in self._labels:
            return [[("  ", ""), *self._shaded(lanes, "", margin)]]
        label, text, (mark, role) = self._labels[id], self._texts[id], self._mark(id)
        is_aligned = 2 + margin + self._widest <= width
        if not is_aligned:
            text = self._text(id, 0)
            if 2 + margin + self._widest_unaligned > width:
                margin = len("".join(glyph for glyph, _ in lanes).rstrip()) + 1
        room = max(width - 2 - margin, 12)
        indent = self._names + 2 if label.name and is_aligned else 2
        spare = room - width_of(text) - 2 - len(label.remark)
        if label.remark and (spare >= 0 or label.remark_matters):
            column = min(self._widest, room - 26) if is_aligned else 0
            align = max(min(column - width_of(text), spare), 0)
            text = [*text, (" " * (align + 2), ""), (label.remark, "comment")]
        first, *rest = wrap(text, room, indent)
        if was:
            indent = max(min(indent - 4, room - 4 - width_of(was)), 2)
            old = [(" " * indent, ""), ("was ", "muted"), (plain(was), "removed")]
            rest += wrap(old, room, indent)
        below = [("  ", ""), *self._shaded(self._onward(row), "", margin)] if rest else []
        node = [(f"{mark} ", role), *self._shaded(lanes, role, margin), *first]
        return [node, *([*below, *line] for line in rest)]

    def _onward(self, row: int) -> Cells:
        return through(self._lanes[row], self._lanes[row + 1] if row + 1 < len(self.order) else [])

    def _shaded(self, cells: Cells, node_role: str, margin: int) -> list[Fragment]:
        lit = self.marks.lit
        shades = (
            (glyph, node_role if glyph == NODE else "path" if owner in lit else "lane")
            for glyph, owner in [*cells[:margin], *[(" ", None)] * (margin - len(cells))]
        )
        return [
            ("".join(glyph for glyph, _ in run), role)
            for role, run in groupby(shades, itemgetter(1))
        ]

    def function_starts(self) -> dict[int, Function]:
        """The row at which each function starts. A global goes with the statement that uses it."""
        starts: dict[Function, int] = {}
        current = None
        for row, id in reversed(list(enumerate(self.order))):
            if current := function_of(self._cut.code, id) or current:
                starts[current] = row
        return {row: function for function, row in starts.items()}


@lru_cache(maxsize=64)
def _lanes(graph: Graph, order: tuple[int, ...], most: int) -> list[Cells]:
    return draw_lanes(order, lambda id: graph.successors(id) if id in graph else None, most)
