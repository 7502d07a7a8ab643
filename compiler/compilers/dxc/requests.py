"""The handle calls that stand for the resources that DXC sees in a shader.

Each call carries the binding that the source names, before any flag moves it. Each request also
carries its position in the order in which DXC serves the resources.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby, product

from ...errors import InputError
from ...limits import STRUCT_RESOURCES
from ...model.dxc_flags import DxcFlags
from ...model.hlsl import GLOBALS, Annotations, Variable, Whole
from ...model.resource_type import ResourceKind
from ...model.target import SPIRV, Target
from ...readers.hlsl.outline import Outline
from ...readers.hlsl.resources import Global
from ...readers.hlsl.writing.requests import Request, Requests
from .counters import counters_on_demand

_BLOCKS = ("cbuffer", "tbuffer")


def request_handles(outline: Outline, target: Target) -> Requests:
    requests = _spirv_requests(outline) if target == SPIRV else _dxil_requests(outline)
    _keep_namesakes_apart(requests)
    return requests


def _keep_namesakes_apart(requests: Requests) -> None:
    """Leave the binding out of a call that would repeat the call of a namesake.

    Two calls with one name and one binding mean one resource in IR. To DXC, the variables of two
    namespaces are two resources.
    """
    seen = set()
    for elements in requests.values():
        for position, request in enumerate(elements):
            operands = request.variable.name, request.set, request.binding
            if operands in seen:
                elements[position] = request._replace(binding=None)
            seen.add(operands)


def _spirv_requests(outline: Outline) -> Requests:
    flags, orders = outline.options.dxc, count()
    requests: Requests = {}
    for resource in outline.globals.resources:
        if resource.type.name in _BLOCKS and not resource.members:
            continue  # A block that holds no data is not a resource.
        requests[resource] = [
            Request(
                resource,
                variable,
                length,
                *_spirv_place(variable, flags),
                next(orders),
                is_kept=True,
            )
            for variable, length in _spirv_variables(resource, flags)
        ]
        kind = resource.resource_class
        if kind.always_counts or (kind.has_counter and flags.has_eager_counters):
            requests[resource] = _with_counters(requests[resource], orders)
    if not flags.has_eager_counters:
        for buffer, cause in counters_on_demand(outline).items():
            turn = f"DXC makes this counter because {cause}."
            requests[buffer] = _with_counters(requests[buffer], orders, turn)
    return requests


def _with_counters(elements: list[Request], orders: Iterator[int], turn: str = "") -> list[Request]:
    return [
        request._replace(counter_order=next(orders), keeps_counter=True, counter_turn=turn)
        for request in elements
    ]


def _spirv_variables(resource: Global, flags: DxcFlags) -> list[tuple[Variable, int]]:
    """Return the SPIR-V variables of a resource, each with its length.

    An array that is a member of a struct stays one variable, even when arrays are flattened.
    """
    variable = resource.variable
    if variable.whole:
        return [
            (variable._replace(name=re.sub(r"\.(\d+)", r"[\1]", variable.name)), resource.length)
        ]
    return _elements(resource, "[{}]") if flags.flattens_arrays else [(variable, resource.length)]


def _spirv_place(variable: Variable, flags: DxcFlags) -> tuple[int, int | None]:
    """Return the set and the binding that the annotations name, before any shift."""
    whole = variable.whole
    written, offset = (whole.annotations, whole.offset) if whole else (variable.annotations, 0)
    set, binding = written.space, written.register
    if written.vk_binding is not None:
        set, binding = written.vk_set, written.vk_binding
    default_set = flags.default_set or 0
    return default_set if set is None else set, None if binding is None else binding + offset


def _dxil_requests(outline: Outline) -> Requests:
    flags, orders = outline.options.dxc, count()
    requests: Requests = {}
    for resource in _in_dxil_order(outline.globals.resources):
        is_member = resource.variable.whole is not None or resource.symbol.is_in_block
        variables = (
            _elements(resource, ".{}") if is_member else [(resource.variable, resource.length)]
        )
        turn = _dxil_turn(resource)
        requests[resource] = []
        for variable, length in variables:
            if resource.symbol.is_in_block:
                variable = variable._replace(annotations=Annotations())
            space, register = _dxil_space(variable, flags, is_member), variable.annotations.register
            requests[resource].append(
                Request(
                    resource,
                    variable,
                    length,
                    space,
                    register,
                    next(orders),
                    is_kept=True,
                    turn=turn,
                )
            )
    return requests


def _in_dxil_order(resources: Sequence[Global]) -> list[Global]:
    """Sort the resources as DXC serves them.

    `$Globals` comes first, then the plain globals, the members of structs, the resources that are
    declared inside a block, and last the texture buffers. Within a block, the arrays come first,
    and each kind is served from the end of the block.
    """
    ordered: list[Global] = []
    for is_in_block, run in groupby(resources, lambda resource: resource.symbol.is_in_block):
        members = list(run)
        if is_in_block:
            members.reverse()
            members.sort(key=lambda member: not member.type.lengths)
        ordered += members
    return sorted(
        ordered,
        key=lambda resource: (
            resource.variable.name != GLOBALS,
            resource.resource_class.kind == ResourceKind.TBuffer,
            resource.symbol.is_in_block,
            resource.variable.whole is not None,
        ),
    )


def _dxil_turn(resource: Global) -> str:
    """Return why DXC serves a resource out of the order of the declarations, or else ""."""
    variable = resource.variable
    if variable.name == GLOBALS:
        return f"DXC serves {GLOBALS} before the other constant buffers."
    if resource.resource_class.kind == ResourceKind.TBuffer:
        return "DXC serves texture buffers after all other t registers."
    if resource.symbol.is_in_block:
        register = variable.annotations.register_name
        return (
            f"{variable.name} is declared inside a buffer's block, so DXC serves it after the"
            f" globals, in space0{f', and ignores its register, {register}' if register else ''}."
            " DXC takes a block's arrays first, and goes from its end to its start. That order is"
            " not specified, and may differ when several functions use the block's resources."
        )
    if variable.whole:
        return (
            "DXC serves the members of structs after the plain globals. Its order among those"
            " members is not specified, and may differ from this one."
        )
    return ""


def _dxil_space(variable: Variable, flags: DxcFlags, is_member: bool) -> int:
    """Return the space. -auto-binding-space moves only plain globals that have no register."""
    written = variable.annotations
    if written.space is not None:
        return written.space
    stays_in_space0 = is_member or written.register is not None or variable.name == GLOBALS
    return 0 if stays_in_space0 else flags.default_set or 0


def _elements(resource: Global, subscript_format: str) -> list[tuple[Variable, int]]:
    """Return each element of an array as a variable of length 1, under DXC's name for it."""
    variable, lengths = resource.variable, resource.type.lengths
    if not lengths or not resource.length:
        return [(variable, resource.length)]
    name, written = variable.name, variable.annotations
    if resource.length > STRUCT_RESOURCES:
        message = (
            f"{name} would be flattened into more than {STRUCT_RESOURCES:,} variables, the limit"
        )
        raise InputError(variable.span.file, message, variable.span.line)
    whole = variable.whole or Whole(name, written, 0, resource.length, variable.span)
    elements = []
    for offset, subscripts in enumerate(product(*map(range, lengths))):
        register = None if written.register is None else written.register + offset
        element = variable._replace(
            name=name + "".join(map(subscript_format.format, subscripts)),
            annotations=written._replace(register=register),
            whole=whole._replace(offset=whole.offset + offset),
        )
        elements.append((element, 1))
    return elements
