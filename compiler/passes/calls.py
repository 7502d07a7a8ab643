"""The handle calls that a pass has to deal with, in the orders that both backends take them."""

from collections.abc import Iterable

from ..bindings.intrinsics import Handle
from ..bindings.shader import Group, Shader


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
