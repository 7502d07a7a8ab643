"""The inputs and the outputs of an entry point, and how each input varies between lanes."""

from collections.abc import Iterator

from ....dataflow.node import Op, Variation
from ..parsing.builtin_types import shape_of
from ..parsing.symbols import Function, VariableSymbol
from ..parsing.types import HlslType
from .recording import FLATTENED, Recording
from .values import AXES, Data, StructValue, Value, Vector, member, shaped, value_of

_VARIATIONS = {
    **dict.fromkeys(("sv_groupid", "sv_viewid"), Variation.NONE),
    **dict.fromkeys(("sv_startvertexlocation", "sv_startinstancelocation"), Variation.NONE),
    "sv_instanceid": Variation.INSTANCE,
}
_THREAD_IDS = ("sv_dispatchthreadid", "sv_groupthreadid")
_UNIFORM_BUILTINS = ("DrawIndex", "BaseVertex", "BaseInstance", "DeviceIndex")


def stage_input(
    recording: Recording, variable: VariableSymbol, type: HlslType, prefix: str = ""
) -> Value:
    """Return the value that a parameter of an entry point, or a member of one, starts with."""
    name = prefix + variable.name
    is_uniform = not {"uniform", "payload"}.isdisjoint(variable.qualifiers)
    if type.struct and not type.lengths and not is_uniform:
        members = {
            field.name: stage_input(recording, field, field_type, f"{name}.")
            for field, field_type in type.fields()
        }
        return StructValue(type, members)
    if variable.semantic == "sv_groupindex":
        return _thread_id(recording, variable, name, FLATTENED)
    if variable.semantic in _THREAD_IDS:
        shape = shape_of(type)
        if shape and shape.rows == 1:
            return _thread_id(recording, variable, name, 0)
        axes = range(min(shape.rows if shape else 3, 3))
        return Vector(
            tuple(_thread_id(recording, variable, f"{name}.{AXES[axis]}", axis) for axis in axes)
        )
    node = recording.declare(Op.INPUT, variable, name)
    builtin = next(iter(variable.attributes.get("vk::builtin", ())), "")
    if not is_uniform and builtin not in _UNIFORM_BUILTINS:
        node.variation = _VARIATIONS.get(variable.semantic, Variation.LANE)
        node.location = _location(variable.semantic)
    return shaped(value_of(node), type)


def _thread_id(recording: Recording, variable: VariableSymbol, name: str, axis: int) -> Data:
    """Declare one component of a thread's ID as an input.

    A thread's ID does not vary along an axis on which the workgroup is one thread wide.
    """
    node = recording.declare(Op.INPUT, variable, name)
    node.thread_axis = axis
    sizes = recording.frame.function.attributes.get("numthreads", [])
    widths = sizes if axis == FLATTENED else sizes[axis : axis + 1]
    if not widths or any(width != 1 for width in widths):
        node.variation = Variation.LANE
    return value_of(node)


def stage_outputs(
    value: Value, declared: Function | VariableSymbol
) -> Iterator[tuple[Value, str | None]]:
    """Yield each part of a result or an `out` parameter, with the location that it is sent to."""
    if isinstance(value, StructValue) and (fields := value.type.fields()):
        for field, _ in fields:
            yield from stage_outputs(member(value, field.name), field)
    else:
        yield value, _location(declared.semantic)


def _location(semantic: str) -> str | None:
    """Return the key that matches an input to the previous stage's output, such as `texcoord0`.

    A system value has no key, since it comes from the pipeline whatever that stage wrote.
    """
    if not semantic or semantic.startswith("sv_"):
        return None
    return semantic if semantic[-1].isdigit() else f"{semantic}0"
