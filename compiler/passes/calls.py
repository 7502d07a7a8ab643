"""What both backends do with handle calls: the orders they take them in, and the clean-up."""

from collections.abc import Iterable, Iterator

from ..bindings.intrinsics import Handle
from ..bindings.shader import Group, Shader
from ..ir.tokens import unspell
from .rewriter import Rewriter
from .step import Rule, Step


def by_resource(shader: Shader, handles: Iterable[Handle]) -> dict[Group, list[int]]:
    groups: dict[Group, list[int]] = {}
    for handle in handles:
        groups.setdefault(shader.group_of[handle.id], []).append(handle.id)
    return groups


def by_order(handles: Iterable[Handle]) -> list[tuple[int, list[Handle]]]:
    """The implicit calls that share each order ID, lowest ID first."""
    orders: dict[int, list[Handle]] = {}
    for handle in handles:
        if handle.order is not None:
            orders.setdefault(handle.order, []).append(handle)
    return sorted(orders.items(), key=lambda item: item[0])


def drop_declarations(rewriter: Rewriter, rule: Rule, names: Iterable[str]) -> Iterator[Step]:
    """One step that erases those of the declarations that nothing calls any more, if any."""
    if dead := rewriter.erase_declarations(names):
        edits = rewriter.commit()
        evidence = {"declarations": [unspell(name) for name in dead]}
        yield Step(rule, evidence, (), [edit.id for edit in edits], edits)
