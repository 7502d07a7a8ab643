"""The sizes past which a capture is refused. The file itself may be of any size."""

from ...limits import MIB

CALL_BYTES = 64 * MIB
"""The arguments of one call that is read, after decompression."""
CALL_VALUES = 200_000
"""The elements of all the arrays of one call. Shader code and strings do not count."""
CHAIN_LENGTH = 100
"""The structures in one pNext chain."""
INFLATION = 64
"""The calls that are read may inflate to this many times the file's size, plus `CALL_BYTES`."""
SHADER_BYTES = 512 * MIB
"""The code of all distinct shader modules together."""
OBJECTS = 1_000_000
"""The objects, bindings and shader stages that are known at one time."""
STAGES = 10_000
"""The shaders of one pipeline, with those of its libraries."""
SETS = 64
"""The set numbers of one pipeline layout. Devices offer 32 at most."""
STATES = 50_000
"""The distinct combinations of a pipeline and bound set layouts, at draws, that are judged."""
COMMAND_BUFFERS = 20_000
"""The command buffers that are followed while they are all being recorded."""
