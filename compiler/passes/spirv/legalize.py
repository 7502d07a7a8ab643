"""`SPIRVLegalizeResourceBinding`: explicit bindings, then implicit ones, then the heaps."""

from collections.abc import Iterator

from ...bindings.intrinsics import Handle
from ..calls import by_order, by_resource
from ..rewriter import Rewriter
from ..step import Placement, Step
from . import reasons
from .heaps import bind_heaps
from .slots import Slots


def legalize(rewriter: Rewriter, handles: list[Handle]) -> Iterator[Step]:
    slots = Slots()
    yield from _reserve(rewriter, slots, [h for h in handles if h.binding is not None])
    for step in _assign(rewriter, slots, handles):
        yield step
        if step.applied.error:
            return
    yield from bind_heaps(rewriter, slots, [h for h in handles if h.set is None])


def _reserve(rewriter: Rewriter, slots: Slots, handles: list[Handle]) -> Iterator[Step]:
    shader = rewriter.shader
    for group, calls in by_resource(shader, handles).items():
        set, binding, label = group.first.set, group.first.binding, group.label
        assert set is not None and binding is not None
        evidence = {
            "resource": label,
            "set": set,
            "binding": binding,
            "place": f"{set}:{binding}",
            "count": group.count,
            "shared_with": slots.reserve(set, binding, label, "explicit"),
            "counter_order": shader.counter_order if group.first.is_counter else None,
        }
        placed = (Placement(group.id, set, binding),)
        yield Step(reasons.RESERVE, evidence, (group.id,), calls, (), placed)


def _assign(rewriter: Rewriter, slots: Slots, handles: list[Handle]) -> Iterator[Step]:
    previous = -1
    for order, calls in by_order(handles):
        groups = list(by_resource(rewriter.shader, calls))
        resources, statements = [group.id for group in groups], [call.id for call in calls]
        first, set = groups[0], calls[0].set
        assert set is not None
        if len(groups) > 1 and any(call.set != set for call in calls):
            parties = [{"resource": group.label, "set": group.first.set} for group in groups]
            conflict = {"order": order, "calls": parties}
            yield Step(reasons.ORDER_CONFLICT, conflict, resources, statements)
            return
        evidence = slots.take(set, first.label, "implicit")
        evidence.update(
            resource=first.label,
            order=order,
            skipped=order - previous - 1,
            count=first.count,
            counter=first.first.is_counter,
            shared_with=[group.label for group in groups[1:]],
        )
        for call in calls:
            rewriter.bind(call, set, evidence["binding"])
        placed = [Placement(id, set, evidence["binding"]) for id in resources]
        yield Step(reasons.IMPLICIT, evidence, resources, statements, rewriter.commit(), placed)
        previous = order
