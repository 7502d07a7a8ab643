"""Finds the offsets of a constant buffer's members, which tell two stages' buffers apart."""

from ..datalayout import DataLayout
from ..module import Module
from ..types import Malformed, Type


def member_offsets(module: Module, handle: Type) -> list[int]:
    """Return the offset of each member, or nothing if the type does not tell.

    If the buffer holds only one struct, these are the members of that struct.
    """
    layout = DataLayout(module)
    try:
        (contents,) = handle.items
        layout.measure(contents)  # This refuses a type that contains itself.
        struct = _defined(module, contents)
        while len(struct.items) == 1 and struct.items[0].is_struct:
            struct = _defined(module, struct.items[0])
        if not struct.is_struct:
            return []
        return [offset for _, offset in layout.members(struct)]
    except (Malformed, ValueError):
        return []


def _defined(module: Module, type: Type) -> Type:
    return module.struct(type) if type.kind == "named" else type
