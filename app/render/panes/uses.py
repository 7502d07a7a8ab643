"""Draws the parts of Why that come from the graph: a lookup's index, and the list of uses."""

from collections.abc import Iterator, Sequence

from ....compiler.dataflow.accesses import Access
from ....compiler.dataflow.lookups import Lookup
from ....compiler.dataflow.node import Node
from ....compiler.dataflow.uniformity import IndexKind
from ....compiler.graph.lookup_groups import origin_of
from ....compiler.graph.wording import brief, value_name
from ..lookup_rows import location_of, via
from ..rows import Fragment, Pick, PickKind, Row, folded, prose, wrap
from ..view import View

_MOST_USES = 40
_VERDICTS = {
    IndexKind.CONSTANT: "It is a constant.",
    IndexKind.UNIFORM: "It is the same in every lane, so it needs no mark.",
    IndexKind.MARKED: "It is marked as non-uniform, so each lane may take another descriptor.",
    IndexKind.UNMARKED: "It varies from lane to lane, and the compiler sees no mark on it.",
    IndexKind.UNKNOWN: "It comes from code that is not here, so whether it varies is not known.",
}


def answer_rows(question: str, answer: str, width: int) -> list[Row]:
    return [Row(line) for line in wrap([(f"{question} ", "accent"), *prose(answer)], width)]


def index_rows(view: View, lookup: Lookup, width: int) -> Iterator[Row]:
    """Yield the verdict on a lookup's index, and then the values from which the index comes."""
    trace, judgement = view.trace, lookup.judgement
    verdict = _VERDICTS[judgement.kind]
    if judgement.is_per_instance:
        verdict = "It varies from instance to instance, and is not marked."
    if judgement.has_lost_mark:
        verdict += f" {trace.numbering.mark_rule.value}"
    yield from answer_rows("Where is the index from?", verdict, width)
    for node in origin_of(lookup):
        name = value_name(trace.program, node)
        quote = brief(node.quote) if node.name else ""
        link = ", in each turn of " if node.is_loop_variable else " = "
        line = [("  ← ", "border"), (name, "name"), (quote and f"{link}{quote}", "")]
        yield from _node_rows(view, node, line, width)


def use_rows(view: View, accesses: Sequence[Access], width: int) -> Iterator[Row]:
    """Yield what is done, to which member, where, and through which calls."""
    if not accesses:
        return
    yield Row([("What is done with it?", "accent")])
    column = max(len(action) for _, action in accesses[:_MOST_USES])
    for node, action in accesses[:_MOST_USES]:
        what = node.member.lstrip(".") or brief(node.quote) or value_name(view.trace.program, node)
        line = [(f"  {action:<{column}}  ", "keyword"), (what, "")]
        yield from _node_rows(view, node, line, width, via(node.calls))
    if len(accesses) > _MOST_USES:
        yield folded(len(accesses) - _MOST_USES, "use")


def _node_rows(
    view: View, node: Node, line: list[Fragment], width: int, calls: str = ""
) -> Iterator[Row]:
    location = location_of(view.trace, node.span)
    line = [*line, (location and f"  {location}", "muted"), (calls and f"  {calls}", "comment")]
    is_selected = node.id == view.selection.shown
    for piece in wrap(line, width, 4):
        yield Row(piece, Pick(PickKind.RELATED, node.id), "", is_selected, is_selected)
