"""The handle calls that clang's front end makes for the declared resources."""

from itertools import count

from ...model.hlsl import GLOBALS
from ...model.target import SPIRV, Target
from ...readers.hlsl.outline import Outline
from ...readers.hlsl.writing.requests import Request, Requests


def request_handles(outline: Outline, target: Target) -> Requests:
    """Give an order ID to each resource without a binding, and to each counter that could exist."""
    orders, requests = count(), {}
    for resource in sorted(
        outline.globals.resources, key=lambda declared: declared.variable.name == GLOBALS
    ):
        variable = resource.variable
        written = variable.annotations
        set, binding = written.space or 0, written.register
        if target == SPIRV and written.vk_binding is not None:
            set, binding = written.vk_set or 0, written.vk_binding
        order = next(orders) if binding is None else None
        counter_order = next(orders) if resource.resource_class.has_counter else None
        is_kept = resource.type.name == "cbuffer"
        requests[resource] = [
            Request(
                resource, variable, resource.length, set, binding, order, counter_order, is_kept
            )
        ]
    return requests
