"""Sizes past which input is refused, and the caps on child processes."""

MIB = 1 << 20

FILE_BYTES = 64 * MIB
SPIRV_BYTES = 32 * MIB
TYPE_DEPTH = 100

CHILD_SECONDS = 60
CHILD_BYTES = 2048 * MIB

U32 = 0xFFFFFFFF
"""The largest set, binding, space or register."""
