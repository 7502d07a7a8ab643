"""Gives a slice of the dataflow graph its picture and its labels at each step."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from ....compiler.dataflow.graph import Dataflow
from ....compiler.dataflow.node import HANDLES, Node, Op
from ....compiler.dataflow.spelling import index_text
from ....compiler.graph.folds import fold
from ....compiler.graph.labels import Labels
from ....compiler.graph.picture import AddedNode, Picture, Pictures
from ....compiler.graph.slices import accessed_by
from ....compiler.ir.blocks import head
from ....compiler.ir.calls import callee_of
from ....compiler.ir.tokens import NAME, canonical, references, unspell
from ....compiler.model.span import tidy
from ....compiler.trace import Trace
from ..ir_text import terse
from ..rows import Fragment, Fragments, highlighted, plain

_VALUE = re.compile(rf"%{NAME}")
_EXPRESSION = re.compile(
    r"(?P<muted>^\d[\d,]* operations.*|⋯)|(?P<keyword>\b(?:if|switch|for|while|return|or|byte)\b)"
    r"|(?P<call>\b[A-Za-z_]\w*(?=\())|(?P<number>(?<![\w.])\d[\w.]*)"
)
_HANDLE_SUFFIXES = {"createHandle": ".raw", "annotateHandle": ".annotated"}


class Label(NamedTuple):
    """The text of a node: its name, its expression or call, and a remark such as its line."""

    name: str
    doing: Fragments
    remark: str = ""
    remark_matters: bool = False
    """Whether the remark says what the rest does not, and so may not be left out."""


class GraphSlice:
    """Some nodes of a dataflow graph, ready to be drawn at any step.

    The nodes are folded once for all steps, so that before and after have the same nodes.
    """

    def __init__(
        self,
        trace: Trace,
        graph: Dataflow,
        nodes: Sequence[Node],
        apart: Collection[Node],
        exact: bool,
    ):
        """The nodes in `apart` are not folded. In the exact view, no node is."""
        self.graph = graph
        self._trace, self._apart, self._exact = trace, apart, exact
        self.folding = fold(graph, nodes, frozenset(nodes) if exact else apart)
        self.picture = Pictures(self.folding, trace.code.history if trace.code else None).at
        self._words = Labels(trace.program, graph, self.folding)
        self._labels: dict[tuple[Node, str], Label] = {}

    def heading(self, function: str) -> tuple[str, str]:
        """Return a function's name, and its stage if it is an entry point."""
        return f"{function}()", self._stages.get(function, "")

    @cached_property
    def _stages(self) -> dict[str, str]:
        entries = reversed(self._trace.program.entries)
        return {entry.name: f"{entry.shader_type} shader" for entry in entries}

    def label(self, picture: Picture, node: Node) -> Label:
        key = node, picture.nodes[node]["text"]
        if key not in self._labels:
            self._labels[key] = self._label(picture, *key)
        return self._labels[key]

    def _label(self, picture: Picture, node: Node, text: str) -> Label:
        """Label a node. `text` is its statement at the picture's step, if it has a statement."""
        if isinstance(node, AddedNode) and node.is_global:
            name = references(text)[0]
            return Label("", [(name if self._exact else unspell(name), "string")], "global")
        words, is_added = self._words, isinstance(node, AddedNode)
        remark = "" if is_added else words.remark(node) or self._type_of(node)
        if self._exact and (text or node.instruction):
            name, rest = terse(text, self._trace.code) if text else ("", [(node.instruction, "")])
            return Label(name, rest, remark, bool(accessed_by(node)))
        name = self._name(node, text)
        if is_added or (text and (node.op in HANDLES or self._is_rewritten(node, text))):
            doing: Fragments = self._call(picture, node, text)
        elif node.op in HANDLES and not node.quote:
            doing = [(self._trace.resources[node.resource or 0].where, "place")]
        else:
            doing = [
                (self._fold_sign(node), "accent"),
                *highlighted(words.doing(node), _EXPRESSION),
            ]
        said = name + plain(doing)
        is_unsaid = any(
            resource.removesuffix(".counter") not in said for resource in words.accessed(node)
        )
        place = "" if is_added else words.place(node)
        return Label(
            name, doing, " · ".join(filter(None, (place, remark))), is_unsaid and not node.quote
        )

    def _fold_sign(self, node: Node) -> str:
        """Return the sign of a closed fold, or of a node in a fold that the user has opened."""
        if len(self.folding.members[node]) > 1 and node.op is not Op.OUTPUT:
            return "▸ "
        return "▾ " if node in self._apart and not self._is_edited(node) else ""

    def _type_of(self, node: Node) -> str:
        if node.resource is None:
            return ""
        declared = self._trace.program.declarations[node.resource]
        return node.type if node.type and node.quote else declared.type.hlsl

    def _name(self, node: Node, text: str) -> str:
        """Name a node. DirectX makes a handle in two calls, and both are named after the handle."""
        handle = node.beside if isinstance(node, AddedNode) else node
        name = self._words.name(handle)
        if handle.op is Op.HANDLE and handle.is_element and name == index_text(handle):
            return ""  # The call shows the index.
        operation = callee_of(text).removeprefix("@dx.op.").partition("From")[0] if text else ""
        return name + _HANDLE_SUFFIXES.get(operation, "")

    def _is_edited(self, node: Node) -> bool:
        return self._trace.code is not None and node.statement in self._trace.code.history.versions

    def _is_rewritten(self, node: Node, text: str) -> bool:
        """Say whether a pass has made a node call something else, as it does a counter update."""
        code = self._trace.code
        if code is None or node.statement is None or not self._is_edited(node):
            return False
        return callee_of(text) != callee_of(code.history.text(node.statement, 0))

    def _call(self, picture: Picture, node: Node, text: str) -> list[Fragment]:
        """Spell a call that the passes deal with as IR, but with the graph's names as operands."""
        subject = node.beside if isinstance(node, AddedNode) else node
        texts = {value: picture.nodes[value]["text"] for value in picture.pred[node]}
        added_names = {
            canonical(head(texts[value])[0]): self._name(value, texts[value]) or "handle"
            for value in texts
            if isinstance(value, AddedNode) and not value.is_global
        }
        operand = next(iter(subject.operands), None)
        if subject.op is Op.HANDLE and subject.index:
            # A handle that has a variable is shown where it is declared, and so in those terms.
            is_local = subject.name and subject.index.via
            operand_name = tidy(subject.index.subscript.quote) if is_local else subject.index.text
        elif operand and not subject.sources:
            operand_name = self._words.reference(operand) or ""
        else:
            operand_name = ""

        def rename(match: re.Match[str]) -> str:
            return added_names.get(canonical(match[0])) or operand_name or match[0]

        return [(_VALUE.sub(rename, part), role) for part, role in terse(text, self._trace.code)[1]]
