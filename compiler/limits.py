"""Sets the sizes past which input is refused, and the caps on child processes."""

MIB = 1 << 20

FILE_BYTES = 64 * MIB
SPIRV_BYTES = 32 * MIB
SPIRV_STEPS = 1_000_000
"""How many instructions beyond a binary's length are followed as its calls are expanded."""
TYPE_DEPTH = 100

CHILD_SECONDS = 60
CHILD_BYTES = 2048 * MIB

U32 = 0xFFFFFFFF
"""The largest set, binding, space or register."""

HLSL_BYTES = 8 * MIB
"""The size of a shader with its headers. A header counts as often as it is read."""
INCLUDE_DEPTH = 64
INCLUDES = 10_000
MACRO_DEPTH = 100
MACRO_TOKENS = 500_000
NESTING = 64
"""How deeply brackets, and calls, may be nested."""
OUTLINE_STEPS = 150_000
"""How many statements and calls are followed. A function counts each time it is called."""
STRUCT_RESOURCES = 4096
"""How many resources one global struct, or one flattened array, may hold."""

PERMUTATIONS = 1024
"""How many permutations one pipeline may have."""
PROJECT_PIPELINES = 100_000
"""How many pipelines a project with permutations may have. Each permutation counts as one."""

LAYOUT_BYTES = 1 * MIB
"""The size of a Vulkan layout, or of the text of a root signature."""
CONTAINER_RECORDS = 65_536
"""How many records one table of a DXIL container may hold."""
