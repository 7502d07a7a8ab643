"""What a binary's types mean to an application: descriptor types, array lengths and sizes."""

from typing import NamedTuple

from ...limits import TYPE_DEPTH, U32
from ...model.declaration import Block
from ...model.language import GLSL
from ...model.resource_type import ResourceType, image_type
from .binary import Binary
from .constants import Constants
from .instructions import ARRAYS, Decoration, Instruction, StorageClass, Words


class DescriptorType(NamedTuple):
    type: ResourceType
    reason: str
    """A sentence that says why the resource has that descriptor type."""


class Types:
    """Works out descriptor types and sizes from the types of a binary.

    Each method raises `LookupError` if a type is missing or incomplete.
    """

    def __init__(self, binary: Binary, constants: Constants):
        self._binary, self._constants = binary, constants
        self._sizes: dict[int, int] = {}
        self.unevaluated: list[int] = []
        """The lengths of arrays that could not be worked out, and were taken as 1."""

    def element_of(self, type: int) -> tuple[Instruction, list[int]]:
        """Return an array's innermost element, and each length. An unbounded length is 0."""
        lengths: list[int] = []
        while (definition := self._binary.definitions[type]).op in ARRAYS:
            self._require_depth(len(lengths))
            lengths.append(self._length(definition))
            type = definition.words[0]
        return definition, lengths

    def _require_depth(self, depth: int) -> None:
        if depth > TYPE_DEPTH:
            message = f"a type contains itself, or is nested more than {TYPE_DEPTH} deep"
            raise self._binary.error(message)

    def _length(self, array: Instruction) -> int:
        if array.op == "TypeRuntimeArray":
            return 0
        length = self._constants.number(array.words[1])
        if length is None:
            self.unevaluated.append(array.words[1])
            return 1
        return 0 if length >= U32 else length

    def opaque(self, type: Instruction) -> DescriptorType:
        """Classify an image, a sampler or another opaque type, and give the reason."""
        match type.op:
            case "TypeSampler":
                resource_type = ResourceType("SamplerState", "SAMPLER")
                return DescriptorType(resource_type, "It is an OpTypeSampler.")
            case "TypeAccelerationStructureKHR":
                name = "RaytracingAccelerationStructure"
                resource_type = ResourceType(name, "ACCELERATION_STRUCTURE_KHR")
                return DescriptorType(resource_type, "It is an OpTypeAccelerationStructureKHR.")
            case "TypeTensorARM":
                name = f"tensor<{self._name(type.words[0])}>"
                resource_type = ResourceType(name, "TENSOR_ARM", writable=True)
                return DescriptorType(resource_type, "It is an OpTypeTensorARM.")
            case "TypeImage":
                return self._image(type.words)
            case "TypeSampledImage":
                image = self._image(self._binary.definitions[type.words[0]].words)
                if image.type.descriptor != "SAMPLED_IMAGE":
                    return image
                name = f"{image.type.hlsl} with sampler"
                reason = "It is an OpTypeSampledImage: an image and a sampler in one."
                return DescriptorType(ResourceType(name, "COMBINED_IMAGE_SAMPLER"), reason)
        reason = f"bindscope knows no descriptor type for {type.spelled}."
        return DescriptorType(ResourceType(f"unknown ({type.spelled})", writable=True), reason)

    def _image(self, words: Words) -> DescriptorType:
        scalar, dim, depth, arrayed, multisampled, sampled, format = words[:7]
        type = image_type(self._name(scalar), (dim, depth, arrayed, multisampled, sampled, format))
        if type.descriptor == "INPUT_ATTACHMENT":
            return DescriptorType(type, "It is an OpTypeImage of Dim SubpassData.")
        shape = "of Dim Buffer " if "TEXEL" in type.category else ""
        meaning = "which means storage" if type.writable else "which means read-only"
        reason = f"It is an OpTypeImage {shape}with Sampled {sampled}, {meaning}."
        return DescriptorType(type, reason)

    def buffer(self, block: Instruction | None, storage: int, variable: int) -> DescriptorType:
        """Classify a block as a uniform buffer or a storage buffer, and give the reason.

        `block` is None where an untyped pointer leaves the contents open.
        """
        binary = self._binary
        is_legacy = block and Decoration.BUFFER_BLOCK in binary.decorations[block.result]
        if storage == StorageClass.UNIFORM and not is_legacy:
            reason = "It is a Block in the Uniform storage class."
            return DescriptorType(ResourceType("cbuffer", "UNIFORM_BUFFER"), reason)
        reason = "It is a Block in the StorageBuffer storage class."
        if is_legacy:
            reason = "It is a BufferBlock, as storage buffers were before SPIR-V 1.3."
        members = block.words if block and block.op == "TypeStruct" else ()
        is_read_only = Decoration.NON_WRITABLE in binary.decorations[variable]
        if block and members and not is_read_only:
            by_member = (
                binary.member_decorations[block.result, member] for member in range(len(members))
            )
            is_read_only = all(Decoration.NON_WRITABLE in decorations for decorations in by_member)
        writable = not is_read_only
        name = "buffer block"
        if len(members) == 1 and binary.op(members[0]) == "TypeRuntimeArray":
            element = self._name(binary.definitions[members[0]].words[0])
            name = f"{'RW' if writable else ''}StructuredBuffer<{element}>"
        return DescriptorType(ResourceType(name, "STORAGE_BUFFER", writable=writable), reason)

    def _name(self, type: int) -> str:
        """Return HLSL's name for the element of a buffer or an image."""
        definition, width = self._binary.definitions[type], ""
        if definition.op == "TypeVector":
            width = str(definition.words[1])
            definition = self._binary.definitions[definition.words[0]]
        if definition.op == "TypeFloat":
            return {16: "half", 64: "double"}.get(definition.words[0], "float") + width
        if definition.op == "TypeInt":
            bits = "" if definition.words[0] == 32 else f"{definition.words[0]}_t"
            return ("int" if definition.words[1] else "uint") + bits + width
        return self._binary.names.get(type, "struct").removeprefix("struct.")

    def block(self, struct: Instruction) -> Block:
        """Return a block's name and members, looking through the wrappers of DXC and Slang."""
        binary = self._binary
        name = binary.names.get(struct.result, "") if binary.language == GLSL else ""
        for _ in range(TYPE_DEPTH):
            inner = self.element_of(struct.words[0])[0] if len(struct.words) == 1 else None
            if inner is None or inner.op != "TypeStruct":
                break
            struct = inner
        members = (
            (binary.member_names.get((struct.result, member), ""), self._offset(struct, member))
            for member in range(len(struct.words))
        )
        return Block(name, tuple(members))

    def _offset(self, struct: Instruction, member: int) -> int:
        decorations = self._binary.member_decorations[struct.result, member]
        return decorations.get(Decoration.OFFSET, (0,))[0]

    def extent(self, type: int) -> tuple[int, int]:
        """Return the offset of a block's first member, and the offset at which its last ends."""
        struct = self._binary.definitions[type]
        members = range(len(struct.words)) if struct.op == "TypeStruct" else ()
        first = min((self._offset(struct, member) for member in members), default=0)
        return first, self._size(type, {}, 0)

    def _size(self, type: int, layout: dict[int, Words], depth: int) -> int:
        """Return a type's size in bytes. The decorations in `layout` say how a matrix is stored."""
        self._require_depth(depth)
        binary, definition = self._binary, self._binary.definitions[type]
        words = definition.words
        match definition.op:
            case "TypeInt" | "TypeFloat":
                return words[0] // 8
            case "TypeVector":
                return words[1] * self._size(words[0], {}, depth + 1)
            case "TypeMatrix":
                scalar, rows = binary.definitions[words[0]].words
                count, length = words[1], rows
                if Decoration.ROW_MAJOR in layout:
                    count, length = length, count
                line = length * self._size(scalar, {}, depth + 1)
                return (count - 1) * layout.get(Decoration.MATRIX_STRIDE, (line,))[0] + line
            case "TypeArray" | "TypeRuntimeArray":
                element = self._size(words[0], layout, depth + 1)
                stride = binary.decorations[type].get(Decoration.ARRAY_STRIDE, (element,))[0]
                return max(self._length(definition) - 1, 0) * stride + element
            case "TypeStruct":
                return self._struct_size(definition, depth)
        return 8 if "Pointer" in definition.op else 4

    def _struct_size(self, struct: Instruction, depth: int) -> int:
        if struct.result not in self._sizes:
            end = 0
            for member, type in enumerate(struct.words):
                layout = self._binary.member_decorations[struct.result, member]
                end = max(end, self._offset(struct, member) + self._size(type, layout, depth + 1))
            self._sizes[struct.result] = end
        return self._sizes[struct.result]
