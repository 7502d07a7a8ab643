"""Names the DXIL operations that handles are lowered to."""

_PREFIX = "@dx.op."

OPERATIONS = {
    "createHandle": (57, "class record register nonuniform"),
    "bufferUpdateCounter": (70, "handle delta"),
    "annotateHandle": (216, "handle properties"),
    "createHandleFromBinding": (217, "binding register nonuniform"),
    "createHandleFromHeap": (218, "index sampler nonuniform"),
}
"""Each operation's opcode, and the roles of the operands after it."""


def operation_of(callee: str) -> str:
    """Return `sample` for `@dx.op.sample.f32`, and "" for a callee that is no DXIL operation."""
    name = callee.replace('"', "")
    return name.removeprefix(_PREFIX).partition(".")[0] if name.startswith(_PREFIX) else ""
