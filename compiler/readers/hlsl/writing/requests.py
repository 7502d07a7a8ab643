"""What a compiler's front end asks for when it makes the handle of a declared resource."""

from typing import NamedTuple

from ....model.hlsl import Variable
from ..resources import Global


class Request(NamedTuple):
    """What a handle call asks for. The call is explicit if there is a binding."""

    resource: Global
    variable: Variable
    length: int
    set: int
    binding: int | None
    order: int | None
    """The position of the resource in the compiler's order. An implicit call shows it as its ID."""
    counter_order: int | None = None
    is_kept: bool = False
    """Whether the call is made even if nothing uses it."""
    keeps_counter: bool = False
    turn: str = ""
    """A sentence that explains `order`, where that is not the order of the declarations."""
    counter_turn: str = ""


Requests = dict[Global, list[Request]]
"""The requests of each resource. An array that is flattened has a request for each element."""
