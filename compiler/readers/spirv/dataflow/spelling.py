"""How the nodes of a binary are shown: their names, and their operations as expressions."""

import re
import struct
from collections.abc import Iterable, Sequence

from ....dataflow.node import Node, Op
from ....dataflow.spelling import escape_braces
from ....model.language import GLSL
from ..binary import Binary
from ..constants import Constants
from ..heaps import HEAPS
from ..instructions import UNKNOWN, Instruction, StorageClass
from .operations import extended_name
from .values import (
    UNDEFINED,
    Composite,
    Constant,
    Index,
    Merge,
    NodePart,
    Pointer,
    SpirvNode,
    Value,
    variable_indices,
)
from .words import GLSL_WORDS, HLSL_WORDS, PREFIX, word_for

_BUILT_INS: dict[int | None, str] = {
    0: "SV_Position",
    7: "SV_PrimitiveID",
    15: "SV_Position",
    22: "SV_Depth",
    26: "SV_GroupID",
    27: "SV_GroupThreadID",
    28: "SV_DispatchThreadID",
    29: "SV_GroupIndex",
    42: "SV_VertexID",
    43: "SV_InstanceID",
    4440: "SV_ViewID",
    5122: "SamplerDescriptorHeap",
    5123: "ResourceDescriptorHeap",
}
"""The names for the built-in variables that a binary leaves unnamed, as DXC does."""
_TEMPORARY_PREFIXES = ("param.var.", "temp.var.", ".", "__")
_LONGEST = 16
"""A composite or a merge shows this many of its values at most."""
_DEEPEST = 3
"""How deep composites are spelled out within one another."""


class Spelling:
    """Spells the names, types and constants of a binary in the words of its source language."""

    def __init__(self, binary: Binary, constants: Constants):
        self._binary, self._constants = binary, constants
        self.words = GLSL_WORDS if binary.language == GLSL else HLSL_WORDS

    def variable_name(self, id: int) -> str:
        """Return the name that the author gave to an id. The compiler's temporaries have none."""
        name = self._binary.names.get(id, "")
        if name == "param" or name.startswith(_TEMPORARY_PREFIXES) or name.isdigit():
            return ""
        return name.removeprefix("in.var.").removeprefix("out.var.").removeprefix("_dbgvar_")

    def global_name(self, id: int) -> str:
        """Return a global's name, or else the name of its built-in, its block or its id."""
        binary = self._binary
        if name := self.variable_name(id) or _BUILT_INS.get(binary.built_in(id)):
            return name
        if id not in binary.variables:
            return f"%{id}"
        is_pushed = binary.variables[id].words[0] == StorageClass.PUSH_CONSTANT
        block = binary.names.get(binary.pointee(id))
        return "push_constants" if is_pushed else block or f"%{id}"

    def name(self, node: SpirvNode) -> str:
        """Return the source's name for a node's value, or an empty string if it has none."""
        if node.op is Op.HANDLE and not node.is_element and node.resource:
            return self.global_name(node.resource)
        if node.op in (Op.INPUT, Op.OUTPUT) and node.pointer:
            if node.op is Op.INPUT and node.arguments:
                return ""
            steps = (*node.pointer.indices, *node.path)
            return self.global_name(node.pointer.variable) + self.steps(node.pointer.type, steps)
        whole = node
        while whole.whole:
            whole = whole.whole
        id = whole.variable or (0 if node.is_copy or node.is_element else node.origin.result)
        name = self.variable_name(id)
        return name and name + self.steps(whole.value_type, node.path)

    def member(self, node: SpirvNode) -> str:
        """Return the part of a buffer that an access reaches, such as `.color.x`."""
        pointer = node.pointer
        if pointer is None or pointer.variable or not pointer.type:
            return ""
        return re.sub(r"^\[[^]]*]", "", self.steps(pointer.type, pointer.indices))

    def steps(self, type: int, steps: Iterable[Index | None], texts: Sequence[str] = ()) -> str:
        """Spell a path into a composite. `texts` has a text for each index that is no constant."""
        binary, text, remaining = self._binary, "", iter(texts)
        for step in steps:
            number = step if isinstance(step, int) else None
            if number is None:
                text += f"[{next(remaining, '')}]"
            elif binary.op(type) == "TypeStruct":
                text += self._member_suffix(type, number)
            elif binary.op(type) == "TypeVector" and number < 4:
                text += "." + "xyzw"[number]
            else:
                text += f"[{number}]"
            type = binary.part_type(type, number)
        return text

    def _member_suffix(self, struct: int, member: int) -> str:
        """Spell the access to a member. The only member of a compiler's wrapper is not shown."""
        name = self._binary.member_names.get((struct, member), "")
        if name and not name.startswith("__member"):  # Slang's wrappers have such names.
            return f".{name}"
        return "" if self._binary.part_count(struct) == 1 else f".member{member}"

    def instruction(self, instruction: Instruction) -> str:
        """Spell an instruction as SPIR-V assembly."""
        binary = self._binary
        words = instruction.words[1:] if instruction.op == UNKNOWN else instruction.words
        operands = (self._id(word) if word in instruction.ids else str(word) for word in words)
        result = f"{self._id(instruction.result)} = " if instruction.result else ""
        type = [self.type_name(instruction.type)] if binary.op(instruction.type) else []
        return " ".join([result + instruction.spelled, *type, *operands])

    def _id(self, id: int) -> str:
        return "%" + self._binary.spell(id).removeprefix("%")

    def type_name(self, id: int) -> str:
        type = self._binary.definitions.get(id)
        match (type.op, *type.words[:2]) if type else ("TypeVoid",):
            case ("TypeVoid" | "TypeBool" as op,):
                return op.removeprefix("Type").lower()
            case ("TypeInt", width, is_signed):
                return ("int" if is_signed else "uint") + ("" if width == 32 else f"{width}_t")
            case ("TypeFloat", int(width), *_):
                return {16: "half", 64: "double"}.get(width, "float")
            case ("TypeVector", int(scalar), count) if not self._binary.part_count(scalar):
                name = self.type_name(scalar)
                return f"{self.words.vectors.get(name, name)}{count}"
        return self._binary.names.get(id) or f"%{id}"

    def constant(self, id: int, depth: int = 0) -> str:
        if id == UNDEFINED.id:
            return "undefined"
        definition, number = self._binary.definitions[id], self._constants.literal(id)
        if definition.op == "ConstantComposite" and depth < _DEEPEST:
            parts = [self.constant(part, depth + 1) for part in definition.words[: _LONGEST + 1]]
            return self.construction(definition.type, parts)
        if number is None:
            return "0" if definition.op == "ConstantNull" else self._binary.spell(id)
        match self.type_name(definition.type):
            case "bool":
                return "true" if number else "false"
            case "half" | "float" | "double" as name:
                code = {"half": "<e", "float": "<f", "double": "<d"}[name]
                raw = number.to_bytes(8, "little")[: struct.calcsize(code)]
                return f"{struct.unpack(code, raw)[0]:.6g}"
            case name if name.startswith("int"):
                return str(self._constants.signed(id))
        return str(number)

    def construction(self, type: int, parts: Sequence[str]) -> str:
        """Spell a composite as a call of its constructor, such as `float2(x, y)`."""
        shown = [*parts[:_LONGEST], "..."] if len(parts) > _LONGEST else parts
        return f"{self.type_name(type).removeprefix('%').lstrip('0123456789')}({', '.join(shown)})"

    def form(self, node: SpirvNode) -> str:
        """Return the node's operation as a template over its operands."""
        placeholders = {operand: f"\0{number}\0" for number, operand in enumerate(node.terms)}
        text = _Expression(self, self._binary, node, placeholders).operation()
        return re.sub(r"\0(\d+)\0", r"{\1}", escape_braces(text))


class _Expression:
    """Spells one node as an expression, with a placeholder for each operand.

    A placeholder is enclosed in zero bytes, which no name in a binary can hold.
    """

    def __init__(
        self, spelling: Spelling, binary: Binary, node: SpirvNode, placeholders: dict[Node, str]
    ):
        self._spelling, self._binary, self._node = spelling, binary, node
        self._placeholders = placeholders

    def operation(self) -> str:
        node = self._node
        texts = [self._value(argument) for argument in node.arguments]
        if node.is_copy:
            return texts[0]
        match node.op:
            case Op.HANDLE | Op.INPUT if node.pointer:
                name = self._spelling.global_name(node.pointer.variable)
                steps = (*node.pointer.indices, *node.path)
                is_heap = self._binary.built_in(node.pointer.variable) in HEAPS
                return name + self._spelling.steps(
                    0 if is_heap else node.pointer.type, steps, texts
                )
            case Op.HANDLE:
                return node.name
            case Op.OUTPUT:
                return f"{node.name} = {texts[0]}"
            case Op.BRANCH:
                return f"{'switch' if node.origin.op == 'Switch' else 'if'} ({texts[0]})"
            case Op.COUNT:
                counter = next(iter(self._placeholders.values()))
                method = "DecrementCounter" if (node.number or 0) < 0 else "IncrementCounter"
                return f"{counter}.{method}()"
            case Op.JOIN | Op.CONSTANT:
                return self._choice(texts)
        return self._instruction(texts)

    def _choice(self, texts: list[str]) -> str:
        node = self._node
        if node.origin.op == "Select" and not isinstance(node, Merge) and len(texts) == 3:
            return "{} ? {} : {}".format(*texts)
        choices = list(dict.fromkeys(text for text in texts if text != "undefined"))
        return f"one of {', '.join(choices[:_LONGEST])}" if choices else "unknown"

    def _instruction(self, texts: list[str]) -> str:
        origin = self._node.origin
        op = origin.op
        if op in ("Load", "Store", "CopyMemory", "CopyMemorySized"):
            return " = ".join(texts)
        if op == "ImageWrite" and self._spelling.words is HLSL_WORDS and len(texts) > 2:
            return "{}[{}] = {}".format(*texts)
        if texts and (method := word_for(self._spelling.words.methods, op)):
            image, _, sampler = (
                texts[0].partition(", ") if self._has_sampled_image() else (texts[0], "", "")
            )
            return f"{image}.{method}({', '.join(filter(None, [sampler, *texts[1:]]))})"
        if len(texts) == 2 and (operator := word_for(self._spelling.words.infix, op)):
            return f" {operator} ".join(texts)
        if len(texts) == 1 and (operator := word_for(PREFIX, op)):
            return operator + texts[0]
        if op.startswith("Atomic"):
            del texts[1:3]  # The scope and the memory semantics.
        elif op.startswith("Group"):
            del texts[:1]  # The scope.
        return f"{self._function_name(origin)}({', '.join(texts)})"

    def _has_sampled_image(self) -> bool:
        first = self._node.arguments[0]
        return isinstance(first, Composite) and self._binary.op(first.type) == "TypeSampledImage"

    def _function_name(self, origin: Instruction) -> str:
        if origin.op == "ExtInst":
            name = extended_name(self._binary, origin)
            return self._spelling.words.extended.get(name, name)
        if origin.op == "FunctionCall":
            return self._binary.spell(origin.ids[0])
        if "Convert" in origin.op or origin.op == "Bitcast":
            type = self._spelling.type_name(self._node.value_type)
            return f"as{type}" if origin.op == "Bitcast" else type
        name = word_for(self._spelling.words.functions, origin.op)
        return name or origin.spelled.removeprefix("Op")

    def _value(self, value: Value, depth: int = 0) -> str:
        spelling, value = self._spelling, self._node.resolve(value)
        if isinstance(value, SpirvNode):
            return self._placeholders[value]
        if isinstance(value, Constant):
            return spelling.constant(value.id)
        if isinstance(value, NodePart):
            path = spelling.steps(value.node.value_type, value.path)
            return self._placeholders[value.node] + path
        if depth > _DEEPEST:
            return "..."
        if isinstance(value, Composite):
            return self._composite(value, depth + 1)
        return self._pointer(value, depth + 1)

    def _pointer(self, pointer: Pointer, depth: int) -> str:
        indices = [self._value(index, depth) for index in variable_indices(pointer.indices)]
        if pointer.variable:
            base = self._spelling.global_name(pointer.variable)
        else:
            base = self._value(pointer.target, depth)
        return base + self._spelling.steps(pointer.type, pointer.indices, indices)

    def _composite(self, composite: Composite, depth: int) -> str:
        steps = sorted(composite.parts, key=lambda step: step or 0)[: _LONGEST + 1]
        parts = [self._value(composite.parts[step], depth) for step in steps]
        if self._binary.op(composite.type) == "TypeSampledImage":
            is_glsl = self._spelling.words is GLSL_WORDS
            return f"sampler({', '.join(parts)})" if is_glsl else ", ".join(parts)
        if composite.rest != UNDEFINED:
            parts.insert(0, self._value(composite.rest, depth))
        # Components that all come from one vector are spelled as a swizzle.
        swizzles = [re.fullmatch(r"(\0\d+\0[\w.]*)\.([xyzw])", part) for part in parts]
        if len(vectors := {match and match[1] for match in swizzles}) == 1 and all(vectors):
            return f"{vectors.pop()}.{''.join(match[2] for match in swizzles if match)}"
        return self._spelling.construction(composite.type, parts)
