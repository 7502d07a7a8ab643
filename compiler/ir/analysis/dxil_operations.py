"""The DXIL operations that handles are lowered to."""

OPERATIONS = {
    "createHandle": (57, "class record register nonuniform"),
    "bufferUpdateCounter": (70, "handle delta"),
    "annotateHandle": (216, "handle properties"),
    "createHandleFromBinding": (217, "binding register nonuniform"),
    "createHandleFromHeap": (218, "index sampler nonuniform"),
}
"""Each operation's opcode, and the roles of the operands after it."""
