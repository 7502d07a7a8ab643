"""Labels the nodes of a folded slice: what each is called, what it does, and to which resource."""

import re
from collections import Counter
from collections.abc import Iterable

from ..dataflow.graph import Dataflow
from ..dataflow.node import HANDLES, Node, Op
from ..dataflow.spelling import ELSEWHERE, spell
from ..model.heap import COUNTER_SUFFIX
from ..model.program import Program
from ..prose import counted, listed
from .folds import Folding, has_fixed_place
from .slices import MOST_HANDLES, accessed_by
from .wording import brief, handle_name, short_place

_VERBS = {
    Op.READ: "reads",
    Op.SAMPLE: "reads",
    Op.QUERY: "queries",
    Op.WRITE: "writes",
    Op.ATOMIC: "writes",
    Op.COUNT: "counts with",
    Op.EFFECT: "is handed",
}
_PURPOSES = {
    **dict.fromkeys((Op.HANDLE, Op.ADDRESS, Op.MARK), "index"),
    **dict.fromkeys((Op.WRITE, Op.OUTPUT), "result"),
    **dict.fromkeys((Op.SAMPLE, Op.READ), "coords"),
    Op.BRANCH: "condition",
    Op.CALL: "argument",
}
_SUFFIXES = {Op.COUNT: ".slot", Op.SAMPLE: ".sample"}
_PLAIN_PATH = re.compile(r"[\w:]+(?:\.\w+(?:\[\d+\])?|\[byte \d+\])*")
_FUNCTION = re.compile(r"(\w+)\(")
_LONGEST_EXPRESSION = 44
_MOST_SPELLED = 5


class Labels:
    """The names and the texts of the nodes in a picture.

    A node with source text is quoted. Any other node is spelled from the names of its operands.
    """

    def __init__(self, program: Program, graph: Dataflow, folding: Folding):
        self._program, self._graph, self._folding = program, graph, folding
        self._invented: dict[Node, str] = {}
        taken: Counter[str] = Counter()
        for node in reversed(folding.members):
            if graph.users(node) and not (node.quote or self._given_name(node)):
                stem = self._invent(node)
                taken[stem] += 1
                self._invented[node] = stem + (str(taken[stem]) if taken[stem] > 1 else "")

    def name(self, node: Node) -> str:
        if self._is_several_reads(node) or (node.op is Op.OUTPUT and node.form):
            return ""
        return self._given_name(node) or self._invented.get(node, "")

    def doing(self, node: Node) -> str:
        """Return what a node does, written as HLSL, or "" if that would only repeat its name."""
        run, name = self._folding.members[node], self.name(node)
        if self._is_several_reads(node):
            return _some((read.name or spell(read, self.reference) for read in run), 4)
        inner = run[:-1] if node.op is not Op.OUTPUT else ()
        if not inner:
            text = brief(spell(node, self.reference))
            return "" if text == name else text
        is_whole = all(user in run for value in inner for user in self._graph.users(value))
        if is_whole and len(run) <= _MOST_SPELLED and not any(value.quote for value in run):
            text = spell(
                node,
                lambda value: (
                    None if value in inner and not value.sources else self.reference(value)
                ),
            )
            if len(text) <= _LONGEST_EXPRESSION:
                return text
        variables = [value.name for value in run if value.name != name]
        functions = [match[1] for value in run if (match := _FUNCTION.match(value.form))]
        contents = _some([*variables, *functions], 4)
        return ": ".join(filter(None, (counted(len(run), "operation"), contents)))

    def remark(self, node: Node) -> str:
        """Return which resources a node accesses, or else what kind of value it is."""
        if names := self.accessed(node):
            has_more = len(accessed_by(node)) == MOST_HANDLES and names[8:]
            return f"{_VERBS[node.op]} {listed([*names[:8], 'more'] if has_more else names)}"
        if node.op is Op.JOIN and not (node.operands or node.form or node.quote):
            return "parameter" if node.sources else "parameter of unknown origin"
        return {Op.INPUT: "input", Op.OUTPUT: "output"}.get(node.op, "")

    def place(self, node: Node) -> str:
        """Return where the source has a node, if the graph was made from source."""
        span = node.index.span if node.index and not node.name else node.span
        return short_place(span) if span and self._graph.has_source else ""

    def accessed(self, node: Node) -> list[str]:
        names = (handle_name(self._program, handle) for handle in accessed_by(node))
        return list(dict.fromkeys(names))

    def reference(self, node: Node) -> str | None:
        """Return the name by which users refer to a node, or None if they spell the node out."""
        if node.op is Op.ADDRESS or node in self._folding.hidden:
            return None
        if name := self._given_name(node):
            return name.removesuffix(COUNTER_SUFFIX) if node.op is Op.COUNTER else name
        if (drawn := self._folding.drawn_as.get(node)) is None:
            return self._invent(node) if accessed_by(node) else ELSEWHERE
        return None if self._is_several_reads(drawn) else self.name(drawn) or ELSEWHERE

    def _is_several_reads(self, node: Node) -> bool:
        return node.op is Op.READ and len(self._folding.members.get(node, ())) > 1

    def _given_name(self, node: Node) -> str:
        """Return a name that does not depend on what else is in the slice."""
        if node.op in HANDLES:
            return handle_name(self._program, node)
        if node.name or node.quote:
            return node.name
        if node.op is Op.INPUT or (node.op is Op.READ and has_fixed_place(node)):
            path = spell(node, self._in_a_path)
            return path if _PLAIN_PATH.fullmatch(path) else ""
        return ""

    def _in_a_path(self, node: Node) -> str | None:
        return None if node.op is Op.ADDRESS else self._given_name(node) or ELSEWHERE

    def _invent(self, node: Node) -> str:
        """Name a value after the resource that it is read from, or else after its use."""
        if resources := self.accessed(node):
            resource = resources[0].partition("[")[0].removesuffix(COUNTER_SUFFIX)
            return resource + (_SUFFIXES.get(node.op) or node.member or ".value")
        purposes = (_PURPOSES.get(user.op) for user in self._graph.users(node))
        return next(filter(None, purposes), "value")


def _some(names: Iterable[str], most: int) -> str:
    """Join the distinct names with commas, and cut the list short if there are more than `most`."""
    distinct = list(dict.fromkeys(filter(None, names)))
    return ", ".join(distinct if len(distinct) <= most else [*distinct[: most - 1], ELSEWHERE])
