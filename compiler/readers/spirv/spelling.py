"""How a binary's values and types are spelled where its code is shown in the shape of IR."""

import struct

from ...ir.tokens import spell
from .flow import Chain
from .instructions import Instruction, Storage
from .program import SpirvProgram

_GLSL_FUNCTIONS = """round round trunc abs abs sign sign floor ceil frac radians degrees sin cos tan
asin acos atan sinh cosh tanh asinh acosh atanh atan2 pow exp log exp2 log2 sqrt rsqrt determinant
inverse modf modf min min min max max max clamp clamp clamp lerp lerp step smoothstep mad frexp
frexp ldexp pack pack pack pack pack pack unpack unpack unpack unpack unpack unpack length
distance cross normalize faceforward reflect refract firstbitlow firstbithigh firstbithigh
interpolate interpolate interpolate min max clamp"""
"""Those of GLSL.std.450, from number 1 on, in HLSL's words."""
_BUILT_INS: dict[int | None, str] = {0: "SV_Position", 7: "SV_PrimitiveID", 15: "SV_Position"}
_BUILT_INS |= {22: "SV_Depth", 4440: "SV_ViewID"}
_BUILT_INS |= {26: "SV_GroupID", 27: "SV_GroupThreadID", 28: "SV_DispatchThreadID"}
_BUILT_INS |= {29: "SV_GroupIndex", 42: "SV_VertexID", 43: "SV_InstanceID"}


class Spelling:
    def __init__(self, program: SpirvProgram):
        self._program, self._binary = program, program.binary
        self.names: dict[int, str] = {}
        self.handle_types: dict[int, str] = {}
        """For the values that are handles."""
        self._taken: set[str] = set()
        self._spare = 0

    def typed(self, id: int) -> str:
        definition = self._binary.definitions.get(id)
        type = self.handle_types.get(id) or self.type(definition.type if definition else 0)
        return f"{type} {self.name(id)}"

    def type(self, id: int) -> str:
        type = self._binary.definitions.get(id)
        match (type.op, *type.words[:2]) if type else ("TypeVoid",):
            case ("TypeVoid",):
                return "void"
            case ("TypeBool",):
                return "i1"
            case ("TypeInt", width, _):
                return f"i{width}"
            case ("TypeFloat", int(width), *_):
                return {16: "half", 64: "double"}.get(width, "float")
            case ("TypeVector", int(scalar), count) if self._binary.op(scalar) != "TypeVector":
                return f"<{count} x {self.type(scalar)}>"
            case ("TypePointer" | "TypeUntypedPointerKHR", *_):
                return "ptr"
        return "{}"

    def name(self, id: int) -> str:
        if id not in self.names:
            self.names[id] = self._literal(id) or self._own_name(id)
        return self.names[id]

    def extended(self, instruction: Instruction) -> str:
        """The function that an OpExtInst calls."""
        library, number, *_ = *instruction.words, 0, 0
        is_known = self._binary.imports.get(library) == "GLSL.std.450"
        names = _GLSL_FUNCTIONS.split() if is_known else []
        return names[number - 1] if 0 < number <= len(names) else instruction.op

    def pointee(self, pointer: int) -> int:
        """The type that a pointer points at; 0 where the binary does not say."""
        definitions = self._binary.definitions
        type = definitions.get(definitions[pointer].type) if pointer in definitions else None
        return type.words[-1] if type and type.words else 0

    def members(self, chain: Chain) -> list[str | None]:
        """For each index of an access chain, the name of the member that it picks.

        That is None for an element, and empty for the one nameless member of a wrapping struct.
        """
        binary, names = self._binary, list[str | None]()
        type = chain.type or self.pointee(chain.base)
        for index in chain.indices:
            parts = binary.definitions[type].words if type in binary.definitions else ()
            member = self._program.constants.literal(index)
            if binary.op(type) != "TypeStruct" or member is None or member >= len(parts):
                names.append(None)
                type = parts[0] if parts else 0
            else:
                nameless = "" if len(parts) == 1 else f"member{member}"
                names.append(binary.member_names.get((type, member)) or nameless)
                type = parts[member]
        return names

    def _literal(self, id: int) -> str:
        if (number := self._program.constants.literal(id)) is None:
            return ""
        type = self.type(self._binary.definitions[id].type)
        if type == "float":
            return f"{struct.unpack('<f', struct.pack('<I', number % 2**32))[0]:.6g}"
        return "" if type in ("half", "double") else str(number)

    def _own_name(self, id: int) -> str:
        binary, name = self._binary, self._binary.names.get(id, "")
        if resource := self._program.variables.get(id):
            return self.fresh("%", resource.name or "", id)
        if id in binary.variables and binary.variables[id].words[0] == Storage.PUSH_CONSTANT:
            name = name or "push_constants"
        if id in binary.variables and not name:
            block = binary.names.get(self.pointee(id), "")
            name = _BUILT_INS.get(binary.built_in(id), block)
        is_global = id in binary.functions or id in binary.variables
        return self.fresh("@" if is_global else "%", name, id)

    def fresh(self, sigil: str, stem: str, id: int) -> str:
        """A name that no other value has, and that cannot be taken for an intrinsic's."""
        stem = stem.partition("(")[0]  # glslang adds a function's parameter types.
        if stem.startswith(".") or stem.isdigit() or "llvm." in stem:
            stem = ""
        name = spell(sigil, stem) if stem else f"{sigil}{id}"
        while name in self._taken:
            self._spare += 1
            name = spell(sigil, f"{stem}.{self._spare}") if stem else f"{sigil}{id}{self._spare:04}"
        self._taken.add(name)
        return name
