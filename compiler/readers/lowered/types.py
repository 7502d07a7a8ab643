"""Works out a resource's HLSL type from the numbers and the struct names that DXIL has for it."""

import re

from ...model.place import RegisterClass
from ...model.resource_type import UNKNOWN_TYPE, ResourceKind, ResourceType
from ..dxil.tables import kind_name

COUNTER_BIT = 1 << 15
"""In the first word of a UAV's properties, this bit says that the buffer has a counter."""
_UAV_BIT, _ORDERED_BIT, _COMPARISON_BIT = 1 << 12, 1 << 13, 1 << 15
_COMPONENTS = (
    *("", "bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float"),
    *("double", "snorm half", "unorm half", "snorm float", "unorm float"),
)
_CLASS_OF_KIND = {
    ResourceKind.CBuffer: RegisterClass.CBV,
    ResourceKind.Sampler: RegisterClass.SAMPLER,
}
_STRUCT_PREFIX = re.compile(r"\b(?:hostlayout|class|struct)\.|\.\d+$")
_VECTOR = re.compile(r"vector<([\w ]+), (\d)> ?")
_MATRIX = re.compile(r"matrix<([\w ]+), (\d), (\d)> ?")


def type_of_record(register_class: RegisterClass, kind: ResourceKind, struct: str) -> ResourceType:
    """Work out the HLSL type of a resource from its record in the metadata.

    `struct` names the type of the record's symbol, such as `class.Buffer<vector<int, 2> >`.
    """
    is_uav = register_class == RegisterClass.UAV
    if struct and kind not in (ResourceKind.CBuffer, ResourceKind.TBuffer, ResourceKind.Sampler):
        name = _STRUCT_PREFIX.sub("", struct).replace("unsigned int", "uint")
        name = _MATRIX.sub(r"\1\2x\3", _VECTOR.sub(r"\1\2", name)).replace(", 0>", ">")
    else:
        name = _name_of_kind(kind, "RW" if is_uav else "")
    return ResourceType(name, None, register_class, kind, is_uav)


def type_of_properties(flags: int, details: int) -> ResourceType:
    """Decode the two words of `annotateHandle`. Raises `ValueError` for an unknown kind."""
    kind, is_uav = ResourceKind(flags & 0xFF), bool(flags & _UAV_BIT)
    prefix = "RasterizerOrdered" if flags & _ORDERED_BIT else "RW" if is_uav else ""
    name = _name_of_kind(kind, prefix)
    component, width = details & 0xFF, details >> 8 & 0xFF
    is_typed = ResourceKind.Invalid < kind <= ResourceKind.TypedBuffer
    if kind == ResourceKind.StructuredBuffer:
        name += f"<{details} bytes>"
    elif kind == ResourceKind.Sampler and flags & _COMPARISON_BIT:
        name = "SamplerComparisonState"
    elif is_typed and 0 < component < len(_COMPONENTS):
        name += f"<{_COMPONENTS[component]}{width if width > 1 else ''}>"
    register_class = _CLASS_OF_KIND.get(kind, RegisterClass.UAV if is_uav else RegisterClass.SRV)
    return ResourceType(name, None, register_class, kind, is_uav)


def _name_of_kind(kind: ResourceKind, prefix: str) -> str:
    name = kind_name(kind)
    return name if name.startswith(("Feedback", UNKNOWN_TYPE)) else prefix + name
