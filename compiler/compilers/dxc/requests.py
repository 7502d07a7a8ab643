"""The handle calls that stand for the resources that DXC sees in a shader."""

import re
from itertools import count, product

from ...errors import InputError
from ...limits import STRUCT_RESOURCES
from ...model.dxc_flags import DxcFlags
from ...model.hlsl import GLOBALS, Variable, Whole
from ...model.resource_type import ResourceKind
from ...model.target import DIRECTX, SPIRV, Target
from ...readers.hlsl.outline import Outline
from ...readers.hlsl.resources import Global
from ...readers.hlsl.writing.requests import Request, Requests


def request_handles(outline: Outline, target: Target) -> Requests:
    """Every call starts without a binding, since DXC's numbering reads the annotations itself."""
    flags, resources = outline.options.dxc, outline.globals.resources
    flattens = target == SPIRV and (
        flags.flattens_arrays or any(own.variable.whole for own in resources)
    )
    if target == DIRECTX:
        resources = sorted(resources, key=_dxil_rank)
    else:  # A block with no data in it is no resource.
        blocks = ("cbuffer", "tbuffer")
        resources = [own for own in resources if own.members or own.type.name not in blocks]
    orders, requests = count(), {}
    for resource in resources:
        kind = resource.resource_class
        has_counter = target == SPIRV and (
            kind.has_counter if flags.has_eager_counters else kind.always_counts
        )
        requests[resource] = [
            Request(
                resource,
                variable,
                length,
                _dxc_set(variable, flags, target),
                None,
                next(orders),
                next(orders) if has_counter else None,
                is_kept=True,
                keeps_counter=has_counter,
            )
            for variable, length in (
                _elements(resource, target)
                if flattens or (target == DIRECTX and _is_member(resource))
                else [(resource.variable, resource.length)]
            )
        ]
    asked = (buffer for entry in outline.entries for buffer in entry.graph.counters_asked)
    for buffer in dict.fromkeys(asked) if target == SPIRV else ():
        requests[buffer] = [
            own
            if own.keeps_counter
            else own._replace(counter_order=next(orders), keeps_counter=True)
            for own in requests[buffer]
        ]
    return requests


def _is_member(resource: Global) -> bool:
    return resource.variable.whole is not None or resource.symbol.is_in_block


def _dxil_rank(resource: Global) -> tuple[bool, bool, bool]:
    """`$Globals` comes first; the members of structs come late, and texture buffers last."""
    is_texture_buffer = resource.resource_class.kind == ResourceKind.TBuffer
    return resource.variable.name != GLOBALS, is_texture_buffer, resource.variable.whole is not None


def _dxc_set(variable: Variable, flags: DxcFlags, target: Target) -> int:
    written, default = variable.annotations, flags.default_set or 0
    if target == SPIRV and written.vk_binding is not None:
        return default if written.vk_set is None else written.vk_set
    if written.space is not None:
        return written.space
    stays_in_space0 = written.register is not None or variable.name == GLOBALS
    return 0 if target == DIRECTX and stays_in_space0 else default


def _elements(resource: Global, target: Target) -> list[tuple[Variable, int]]:
    """Each descriptor as a variable of its own, under DXC's name for it."""
    variable, lengths = resource.variable, resource.type.lengths
    name = re.sub(r"\.(\d+)", r"[\1]", variable.name) if target == SPIRV else variable.name
    suffix, written = "[{}]" if target == SPIRV else ".{}", variable.annotations
    if not lengths or not resource.length:
        return [(variable._replace(name=name), resource.length)]
    if resource.length > STRUCT_RESOURCES:
        message = (
            f"{name} would be flattened into more than {STRUCT_RESOURCES:,} variables, the limit"
        )
        raise InputError(variable.span.file, message, variable.span.line)
    whole = variable.whole or Whole(name, variable.annotations, 0, resource.length, variable.span)
    return [
        (
            variable._replace(
                name=name + "".join(map(suffix.format, subscripts)),
                annotations=written
                if written.register is None
                else written._replace(register=written.register + offset),
                whole=whole._replace(offset=whole.offset + offset),
            ),
            1,
        )
        for offset, subscripts in enumerate(product(*map(range, lengths)))
    ]
