"""The flags that a Vulkan set layout may give to a binding."""

from collections.abc import Mapping

UPDATE_AFTER_BIND = "UPDATE_AFTER_BIND"
VARIABLE_COUNT = "VARIABLE_DESCRIPTOR_COUNT"
BINDING_FLAGS = {
    0x1: UPDATE_AFTER_BIND,
    0x2: "UPDATE_UNUSED_WHILE_PENDING",
    0x4: "PARTIALLY_BOUND",
    0x8: VARIABLE_COUNT,
}


def flag_names(mask: int, names: Mapping[int, str]) -> tuple[str, ...]:
    """Return the name of each bit of a mask. A bit without a name is given in hexadecimal."""
    bits = (1 << position for position in range(mask.bit_length()) if mask >> position & 1)
    return tuple(names.get(bit, hex(bit)) for bit in bits)
