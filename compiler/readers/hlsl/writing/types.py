"""The IR types that clang gives to HLSL's resources and to what they hold."""

import re

from ....ir.tokens import spell
from ....limits import U32
from ....model.dxc_flags import DxcFlags
from ....model.resource_type import ResourceKind
from ....model.target import DIRECTX, SPIRV, Target
from ..packing import Packer, Packing, scalar_bytes
from ..parsing.builtin_types import ResourceClass, Shape, holds_data, resource_class, shape_of
from ..parsing.instances import fields_of
from ..parsing.types import HlslType
from ..resources import Global

UNKNOWN_TYPES = {SPIRV: 'target("spirv.Unknown")', DIRECTX: 'target("dx.Unknown")'}
COUNTER_TYPE = 'target("spirv.VulkanBuffer", i32, 12, 1)'

_FORMATS = {
    "float": (3, 6, 0, 1),
    "half": (9, 7, 0, 2),
    "int": (24, 25, 0, 21),
    "uint": (33, 35, 0, 30),
    "int64_t": (41, 0, 0, 0),
    "uint64_t": (40, 0, 0, 0),
}
"""SPIR-V's image format for a writable texel of one to four components."""
_DIMENSIONS = {"1D": 0, "2D": 1, "3D": 2, "Cube": 3, "TypedBuffer": 5, "SubpassInput": 6}
_FLOAT4 = Shape("float", 4)


class TypeWriter:
    def __init__(self, target: Target, flags: DxcFlags):
        self._target = target
        self._has_16bit_types = flags.has_16bit_types
        self._packer = Packer(Packing.CBUFFER, flags)
        self._names: dict[object, str] = {}
        self.definitions: dict[str, str] = {}
        """The named types that have been used."""

    def handle(self, type: HlslType | None, resource: Global | None = None) -> str:
        """Return the type of a handle. A `cbuffer` also needs `resource`, which has its members."""
        traits = resource_class(type) if type else None
        if type is None or traits is None:
            return UNKNOWN_TYPES[self._target]
        if traits.kind in (ResourceKind.CBuffer, ResourceKind.TBuffer):
            block = self._block(type, resource)
            if self._target == DIRECTX:
                return _target(f"dx.{traits.kind.name}", block)
            return _target("spirv.VulkanBuffer", block, 2 if traits.letter == "b" else 12, 0)
        return self._directx(type, traits) if self._target == DIRECTX else self._spirv(type, traits)

    def _directx(self, type: HlslType, traits: ResourceClass) -> str:
        kind, access = traits.kind, (int(traits.letter == "u"), int(traits.is_ordered))
        texel = self._texel(type)
        element, is_signed = self._numeric(texel), int(_is_signed(texel))
        match kind:
            case ResourceKind.Sampler:
                return _target("dx.Sampler", int("Comparison" in type.name))
            case ResourceKind.RTAccelerationStructure:
                return _target("dx.RTAccelerationStructure")
            case ResourceKind.RawBuffer | ResourceKind.StructuredBuffer:
                return _target("dx.RawBuffer", self._element(type, kind), *access)
            case ResourceKind.TypedBuffer:
                return _target("dx.TypedBuffer", element, *access, is_signed)
            case ResourceKind.FeedbackTexture2D | ResourceKind.FeedbackTexture2DArray:
                return _target("dx.FeedbackTexture", int("REGION" in str(type)), kind.value)
            case ResourceKind.Texture2DMS | ResourceKind.Texture2DMSArray:
                counts = (argument for argument in type.arguments if isinstance(argument, int))
                samples = max(next(counts, 0), 0)
                return _target("dx.MSTexture", element, access[0], samples, is_signed, kind.value)
        return _target("dx.Texture", element, *access, is_signed, kind.value)

    def _spirv(self, type: HlslType, traits: ResourceClass) -> str:
        kind, is_writable = traits.kind, traits.letter == "u"
        match kind:
            case ResourceKind.Sampler:
                return _target("spirv.Sampler")
            case ResourceKind.RTAccelerationStructure:
                return _target("spirv.AccelerationStructureKHR")
            case ResourceKind.RawBuffer | ResourceKind.StructuredBuffer:
                array = f"[0 x {self._element(type, kind)}]"
                return _target("spirv.VulkanBuffer", array, 12, int(is_writable))
        texel = self._texel(type)
        shape = type.name if type.name.startswith("Subpass") else kind.name
        dimension = next(number for word, number in _DIMENSIONS.items() if word in shape)
        is_storage = is_writable or type.name.startswith("Subpass")
        format = _FORMATS.get(texel.scalar, (0,) * 4)[min(texel.rows, 4) - 1] if is_writable else 0
        name = "Signed" if _is_signed(texel) else ""
        if type.name.startswith("vk::"):
            name = "Sampled"
        operands = dimension, 2, int("Array" in shape), int("MS" in shape), 1 + is_storage, format
        return _target(f"spirv.{name}Image", self._scalar(texel.scalar), *operands)

    def _texel(self, type: HlslType) -> Shape:
        """Return the shape of the element of a texture or a typed buffer, as it is stored."""
        shape = (shape_of(type.contents) if type.contents else None) or _FLOAT4
        scalar = re.sub(r"^min1\d", "", shape.scalar)
        is_wide_half = scalar == "half" and not self._has_16bit_types
        return Shape("float" if is_wide_half else scalar, shape.rows)

    def _element(self, type: HlslType, kind: ResourceKind) -> str:
        if kind == ResourceKind.RawBuffer:
            return "i8"
        return self._data(type.contents) if type.contents else "i32"

    def _data(self, type: HlslType) -> str:
        if type.lengths:
            return f"[{max(type.lengths[0], 1)} x {self._data(type.element)}]"
        if type.struct:
            if type not in self._names:
                fields = ", ".join(
                    self._data(field) for _, field in fields_of(type) if holds_data(field)
                )
                self._define(type, f"struct.{type.name}", f"{{ {fields} }}")
            return self._names[type]
        return self._numeric(shape_of(type) or Shape("uint"))

    def _numeric(self, shape: Shape) -> str:
        scalar = self._scalar(shape.scalar)
        column = f"<{shape.rows} x {scalar}>" if 1 < shape.rows <= 4 else scalar
        return f"[{min(shape.columns, 4)} x {column}]" if shape.columns else column

    def _scalar(self, scalar: str) -> str:
        size = scalar_bytes(scalar, self._has_16bit_types)
        return f"i{8 * size}" if "int" in scalar else {2: "half", 4: "float", 8: "double"}[size]

    def _block(self, type: HlslType, resource: Global | None) -> str:
        """Define the IR type of a constant buffer's contents, and return its name.

        Only the size matters, so the type is an array of bytes.
        """
        if resource and not type.contents:
            key: object = resource
            name = f"__cblayout_{resource.variable.name}"
            members = [(member, member.type) for member in resource.members]
        else:
            contents = type.contents or HlslType("unknown")
            key, name, members = (contents, "block"), f"class.{contents.name}", fields_of(contents)
        if key not in self._names:
            self._define(key, name, f"<{{ [{min(self._packer.size(members), U32)} x i8] }}>")
        return self._names[key]

    def _define(self, key: object, name: str, body: str) -> None:
        spelled = spell("%", name)
        if spelled in self.definitions:
            spelled = spell("%", f"{name}.{len(self.definitions)}")
        self._names[key] = spelled
        self.definitions[spelled] = body


def _is_signed(texel: Shape) -> bool:
    return texel.scalar.startswith("int")


def _target(name: str, *parameters: str | int) -> str:
    operands = ", ".join([f'"{name}"', *map(str, parameters)])
    return f"target({operands})"
