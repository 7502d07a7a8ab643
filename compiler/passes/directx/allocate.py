"""`DXILResourceImplicitBinding`: explicit ranges first, then implicit ones into the gaps."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...bindings.intrinsics import Handle
from ...bindings.resources import spell_place
from ...bindings.shader import Group
from ..calls import by_order, by_resource, drop_declarations
from ..rewriter import Rewriter
from ..step import Placement, Step
from . import reasons
from .registers import Registers


def allocate(rewriter: Rewriter, handles: list[Handle]) -> Iterator[Step]:
    shader = rewriter.shader
    spaces: dict[tuple[str, int], Registers] = defaultdict(Registers)
    for group, ids in by_resource(shader, [h for h in handles if h.binding is not None]).items():
        evidence, binding = _request(group), group.first.binding
        assert binding is not None
        spaces[evidence["class"], evidence["set"]].reserve(binding, group.count, group.label)
        placed = [Placement(group.id, evidence["set"], binding)]
        yield Step(reasons.RESERVE, _granted(evidence, binding), [group.id], ids, (), placed)
    for order, calls in by_order(handles):
        first, *others = groups = list(by_resource(shader, calls))
        evidence = _request(first) | {"order": order, "shared_with": [g.label for g in others]}
        evidence |= spaces[evidence["class"], evidence["set"]].take(first.count, first.label)
        resources, ids = [group.id for group in groups], [call.id for call in calls]
        if (binding := evidence["binding"]) is None:
            yield Step(reasons.EXHAUSTED, evidence, resources, ids)
            continue
        for call in calls:
            rewriter.bind(call, call.set or 0, binding)
        placed = [Placement(group.id, group.first.set or 0, binding) for group in groups]
        evidence = _granted(evidence, binding)
        yield Step(reasons.IMPLICIT, evidence, resources, ids, rewriter.commit(), placed)
    implicit = [name for name in rewriter.declarations if "handlefromimplicitbinding" in name]
    yield from drop_declarations(rewriter, reasons.DROP_IMPLICIT, implicit)


def _request(group: Group) -> dict[str, Any]:
    return {
        "resource": group.label,
        "class": group.first.type.category,
        "set": group.first.set,
        "count": group.count,
    }


def _granted(request: dict[str, Any], binding: int) -> dict[str, Any]:
    place = spell_place(request["set"], binding, request["class"], request["count"])
    return request | {"binding": binding, "place": place}
