"""Makes the cells that describe a lookup or a use, for the Heap pane, for Why and for `layout`."""

import os
from collections.abc import Sequence

from ...compiler.dataflow.lookups import Lookup
from ...compiler.dataflow.node import CallSite
from ...compiler.dataflow.uniformity import IndexKind
from ...compiler.graph.lookup_groups import LookupGroup, actions_of, lookup_title
from ...compiler.model.span import Span
from ...compiler.prose import counted
from ...compiler.trace import Trace
from .rows import Fragment

_KIND_ROLES = {IndexKind.UNMARKED: "warning", IndexKind.MARKED: "ok"}
_MOST_CALLS = 3


def lookup_cells(trace: Trace, fold: Sequence[Lookup]) -> list[Fragment]:
    """Return the cells of the one table row that stands for a group of equal lookups.

    The cells are the index, its uniformity, the uses, the source line and the calls.
    """
    first = fold[0]
    kind = first.judgement.kind
    times = f" ×{len(fold):,}" if len(fold) > 1 else ""
    return [
        (lookup_title(trace, first), "name"),
        (kind, _KIND_ROLES.get(kind, "muted")),
        ((", ".join(actions_of(fold)) or "unused") + times, ""),
        (location_of(trace, first.span), "muted"),
        (via(first.via), "comment"),
    ]


def location_of(trace: Trace, span: Span | None) -> str:
    """Return a span's location as `file:12`, or as `line 12` if the shader is only one file."""
    if span is None or not span.line:
        return ""
    has_headers = len(trace.program.sources) > 1
    return f"{os.path.basename(span.file)}:{span.line}" if has_headers else f"line {span.line}"


def via(calls: Sequence[CallSite]) -> str:
    """Spell a chain of calls as "via Shade › Get", leaving out the middle of a long chain."""
    names = [call.function for call in calls]
    if len(names) > _MOST_CALLS:
        names[1 : 1 - _MOST_CALLS] = ["⋯"]
    return f"via {' › '.join(names)}" if names else ""


def group_summary(group: LookupGroup) -> list[Fragment]:
    lookups = group.lookups
    unmarked = sum(lookup.judgement.kind == IndexKind.UNMARKED for lookup in lookups)
    warning = [(" · ", "muted"), (f"{unmarked:,} unmarked", "warning")] if unmarked else []
    return [(counted(len(lookups), "lookup"), "muted"), *warning] if lookups else []


def group_name(group: LookupGroup) -> str:
    arrays = list({view.resource.id for view in group.views})
    if group.heap:
        return group.heap.noun.capitalize()
    return f"{len(arrays)} overlapping arrays" if arrays[1:] else group.views[0].resource.label
