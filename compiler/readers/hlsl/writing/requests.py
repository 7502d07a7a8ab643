"""What a compiler's front end asks for when it makes the handle of a declared resource."""

from typing import NamedTuple

from ....model.hlsl import Variable
from ..resources import Global


class Request(NamedTuple):
    """What a handle call asks for. It has a binding, or else an order ID."""

    resource: Global
    variable: Variable
    length: int
    set: int
    binding: int | None
    order: int | None
    counter_order: int | None = None
    is_kept: bool = False
    """Whether the call is made even if nothing uses it."""
    keeps_counter: bool = False


Requests = dict[Global, list[Request]]
"""An array that is flattened has one for each element."""
