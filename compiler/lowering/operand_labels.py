"""Labels the operands of a resource call with their meanings, for the screen and the reports."""

from ..ir.analysis.dxil_operations import OPERATIONS
from ..ir.analysis.handle_types import handle_type
from ..ir.analysis.intrinsics import COUNTER_FROM_BINDING, resource_intrinsic, roles_of
from ..ir.calls import Call
from ..ir.types import Malformed, first_type
from ..model.options import CounterOrder
from .code import Code

_OTHER_OPERANDS = {"getpointer": ("", "index"), "updatecounter": ("", "delta")}
_DIRECTX_WORDS = {"set": "space", "binding": "register"}
LABELS = (
    *("set", "space", "binding", "register", "order", "range", "index", "name", "nonuniform"),
    *("sampler", "delta", "class", "record", "properties"),
)
"""Every label that `operand_labels` may return."""


def operand_labels(call: Call, text: str, code: Code | None) -> tuple[str, ...]:
    """Return a label for each operand. `text` is the whole statement.

    Without the module, the order of a counter's operands is not known, so they get no labels.
    """
    operation = call.callee.removeprefix("@dx.op.")
    if operation in OPERATIONS:
        return ("opcode", *OPERATIONS[operation][1].split())
    prefix, intrinsic = resource_intrinsic(call.callee)
    if intrinsic == COUNTER_FROM_BINDING:
        if code is None:
            return ()
        if handle := code.shader.explicit_counters.get(text):
            return tuple(handle.operands)
        if code.shader.counter_order == CounterOrder.BINDING_SET:
            return "main", "binding", "set"
    roles = roles_of(intrinsic, call.arguments) or _OTHER_OPERANDS.get(intrinsic, ())
    return tuple(_DIRECTX_WORDS.get(role, role) for role in roles) if prefix == "dx" else roles


def register_letter(text: str) -> str:
    """Return the register letter for the first type in the text, if that is a DirectX handle."""
    try:
        register_class = handle_type(first_type(text)).register_class
    except Malformed:
        return ""
    return register_class.letter if register_class else ""


def handle_type_name(text: str) -> str:
    """Return how HLSL spells the first type in the text, if that is the type of a handle."""
    try:
        return handle_type(first_type(text)).hlsl if "target(" in text else ""
    except Malformed:
        return ""
