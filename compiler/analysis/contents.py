"""Where the members of a constant buffer lie, by which two stages' buffers can be told apart."""

from ..ir.datalayout import DataLayout
from ..ir.module import Module
from ..ir.types import Malformed, Type


def member_offsets(module: Module, handle: Type) -> list[int]:
    """Of the struct inside, where the buffer holds only that. Empty if the type does not tell."""
    layout = DataLayout(module)
    try:
        (contents,) = handle.items
        layout.measure(contents)  # This refuses a type that contains itself.
        while len((struct := _defined(module, contents)).items) == 1 and _is_struct(
            struct.items[0]
        ):
            contents = struct.items[0]
        if not _is_struct(struct):
            return []
        placed = zip(struct.items, layout.offsets(struct), strict=True)
        return [offset for item, offset in placed if not item.name.endswith(".Padding")]
    except (Malformed, ValueError):
        return []


def _defined(module: Module, type: Type) -> Type:
    return module.struct(type) if type.kind == "named" else type


def _is_struct(type: Type) -> bool:
    return type.kind in ("named", "struct", "packed")
