"""Sizes past which input is refused, and the caps on child processes."""

MIB = 1 << 20

FILE_BYTES = 64 * MIB
SPIRV_BYTES = 32 * MIB
SPIRV_STEPS = 1_000_000
"""Instructions that are followed beyond a binary's length, with each call expanded in its place."""
TYPE_DEPTH = 100

CHILD_SECONDS = 60
CHILD_BYTES = 2048 * MIB

U32 = 0xFFFFFFFF
"""The largest set, binding, space or register."""

HLSL_BYTES = 8 * MIB
"""Of a shader with all that it includes, each header counted as often as it is read."""
INCLUDE_DEPTH = 64
INCLUDES = 10_000
MACRO_DEPTH = 100
MACRO_TOKENS = 500_000
NESTING = 64
"""Of brackets, and of calls."""
OUTLINE_STEPS = 150_000
"""Statements and calls that are followed, each function counted as often as it is called."""
STRUCT_RESOURCES = 4096
"""In one global struct, or array of them."""

LAYOUT_BYTES = 1 * MIB
"""Of a Vulkan layout, or of the text of a root signature."""
CONTAINER_RECORDS = 65_536
"""In one table of a DXIL container."""
