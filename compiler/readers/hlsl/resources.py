"""Finds the resources that a shader's globals declare, each with its annotations as written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from ...limits import STRUCT_RESOURCES, TYPE_DEPTH, U32
from ...model.hlsl import GLOBALS, Annotations, Variable, Whole
from ...model.target import DIRECTX, SPIRV
from ...model.triple import Triple
from .parsing.builtin_names import is_without_data
from .parsing.builtin_types import (
    RESOURCE_CLASSES,
    ResourceClass,
    holds_data,
    holds_resources,
    resource_class,
    shape_of,
)
from .parsing.symbols import BufferBlock, Storage, VariableSymbol, WrittenRegister, whole_argument
from .parsing.types import UNKNOWN_LENGTH, HlslType
from .parsing.unit import Unit

_LOOKS_LIKE_A_RESOURCE = re.compile(r"(?i)texture|buffer|sampler")
_UNBOUND_ON_VULKAN = (
    *("vk::push_constant", "vk::constant_id", "vk::shader_record_nv", "vk::shader_record_ext"),
    *("vk::shader_record_khr", "vk::builtin", "vk::ext_builtin_input", "vk::ext_storage_class"),
)


class Global:
    """A global resource, or a global array of resources."""

    def __init__(self, variable: Variable, type: HlslType, symbol: VariableSymbol):
        self.variable = variable
        self.type = type
        self.symbol = symbol
        """The global variable that is this resource, or that has this resource as a member."""
        self.members: Sequence[VariableSymbol] = ()
        """The variables in a `cbuffer`, a `tbuffer` or `$Globals`."""

    @property
    def resource_class(self) -> ResourceClass:
        return RESOURCE_CLASSES[self.type.name]

    @property
    def length(self) -> int:
        """The number of descriptors, which is 0 for an unbounded array."""
        return prod(self.type.lengths)


def _innermost(fields: list[tuple[VariableSymbol, HlslType]]) -> tuple[str, ...]:
    """Return the names of the fields, looking into any struct that is the only field."""
    for _ in range(TYPE_DEPTH):
        if len(fields) != 1 or not fields[0][1].struct:
            break
        fields = fields[0][1].fields()
    return tuple(symbol.name for symbol, _ in fields)


class Globals:
    """The resources and the push constants of a shader. Raises `InputError`."""

    def __init__(self, unit: Unit, triple: Triple):
        self._tokens = unit.tokens
        self._target = triple.target
        self.resources: list[Global] = []
        """The resources in the order of the text. `$Globals` stands where its first member does."""
        self.by_path: dict[tuple[VariableSymbol, str], Global] = {}
        """Each resource by its global and its path in that global, such as `.layers.0.image`."""
        self.buffer_of: dict[VariableSymbol, Global] = {}
        """The `cbuffer`, the `tbuffer` or the `$Globals` that holds each variable of plain data."""
        self.push_constants: list[VariableSymbol] = []
        self._globals_buffer: Global | None = None
        self._globals_members: list[VariableSymbol] = []
        for declared in unit.globals:
            if isinstance(declared, BufferBlock):
                self._add_block(declared)
            elif declared.storage == Storage.UNIFORM:
                self._add_uniform(declared)
        if self._globals_buffer:
            names = tuple(member.name for member in self._globals_buffer.members)
            self._globals_buffer.variable = self._globals_buffer.variable._replace(members=names)

    def _is_unbound(self, symbol: VariableSymbol) -> bool:
        """Say whether an attribute such as `vk::push_constant` leaves a global with no binding."""
        return self._target == SPIRV and not symbol.attributes.keys().isdisjoint(_UNBOUND_ON_VULKAN)

    def _add_block(self, block: BufferBlock) -> None:
        symbol, members = block
        if self._is_unbound(symbol):
            return
        buffer = self._add(symbol, "", symbol.type, self._annotations(symbol, symbol.type))
        buffer.members = members
        names = tuple(member.name for member in members)
        fields = _innermost([(member, member.type) for member in members])
        buffer.variable = buffer.variable._replace(members=names, fields=fields)
        self.buffer_of |= dict.fromkeys(members, buffer)

    def _add_uniform(self, symbol: VariableSymbol) -> None:
        type = symbol.type
        if self._is_unbound(symbol):
            if "vk::push_constant" in symbol.attributes:
                self.push_constants.append(symbol)
            return
        if resource_class(type):
            self._add(symbol, "", type, self._annotations(symbol, type))
            return
        if holds_resources(type):
            self._add_members(symbol)
        if not (type.struct or shape_of(type)) and not self._is_data(symbol):
            return
        if holds_data(type) and not symbol.is_in_block:
            self._add_to_globals(symbol)

    def _is_data(self, symbol: VariableSymbol) -> bool:
        """Say whether a global of an unknown type is data. Raise if it looks like a resource."""
        name = symbol.type.name
        if is_without_data(name):
            return False
        has_register = any(register.letter in ("t", "u", "s", "b") for register in symbol.registers)
        if has_register or _LOOKS_LIKE_A_RESOURCE.search(name):
            message = f"{symbol.name} looks like a resource, but its type '{name}' is not known"
            raise self._tokens.error(symbol.at, message)
        return True

    def _add_to_globals(self, symbol: VariableSymbol) -> None:
        if self._globals_buffer is None:
            variable = Variable(GLOBALS, "cbuffer", self._tokens.span(symbol.at), letter="b")
            self._globals_buffer = Global(variable, HlslType("cbuffer"), symbol)
            self._globals_buffer.members = self._globals_members
            self.resources.append(self._globals_buffer)
        self._globals_members.append(symbol)
        self.buffer_of[symbol] = self._globals_buffer

    def _add(
        self, symbol: VariableSymbol, path: str, type: HlslType, annotations: Annotations
    ) -> Global:
        if UNKNOWN_LENGTH in type.lengths or prod(type.lengths) > U32:
            message = f"cannot work out the length of {symbol.name}{path}"
            raise self._tokens.error(symbol.at, message)
        span, letter = self._tokens.span(symbol.at), RESOURCE_CLASSES[type.name].letter
        variable = Variable(symbol.name + path, str(type), span, annotations, letter)
        variable = variable._replace(
            namespace=symbol.namespace, is_nested_array=len(type.lengths) > 1
        )
        if letter == "b" and type.contents:
            variable = variable._replace(fields=_innermost(type.contents.fields()))
        resource = self.by_path[symbol, path] = Global(variable, type, symbol)
        self.resources.append(resource)
        return resource

    def _add_members(self, symbol: VariableSymbol) -> None:
        """Add the resources in a global struct.

        The resources of each class take consecutive registers, from the struct's register of that
        class.
        """
        leaves = list(islice(self._leaves(symbol, symbol.type, ""), STRUCT_RESOURCES + 1))
        if len(leaves) > STRUCT_RESOURCES:
            message = f"{symbol.name} holds more than {STRUCT_RESOURCES:,} resources, the limit"
            raise self._tokens.error(symbol.at, message)
        total = sum(max(prod(type.lengths), 1) for _, type in leaves)
        span = self._tokens.span(symbol.at)
        whole = Whole(symbol.name, self._annotations(symbol, None), 0, total, span)
        used: dict[str, int] = defaultdict(int)
        for path, type in leaves:
            annotations = self._annotations(symbol, type)
            letter = RESOURCE_CLASSES[type.name].letter
            if annotations.register is not None:
                is_its_class = annotations.letter == letter
                annotations = annotations._replace(
                    register=annotations.register + used[letter] if is_its_class else None
                )
            if annotations.vk_binding is not None:
                annotations = annotations._replace(vk_binding=annotations.vk_binding + whole.offset)
            resource = self._add(symbol, path, type, annotations)
            resource.variable = resource.variable._replace(whole=whole)
            used[letter] += max(resource.length, 1)
            whole = whole._replace(offset=whole.offset + max(resource.length, 1))

    def _leaves(
        self, symbol: VariableSymbol, type: HlslType, path: str
    ) -> Iterator[tuple[str, HlslType]]:
        """Yield the path and the type of each resource within a value of `type`."""
        if resource_class(type):
            yield path, type
        elif not holds_resources(type):
            return
        elif type.lengths:
            if type.lengths[0] <= 0:
                message = f"{symbol.name}{path} holds resources, so it needs a constant length"
                raise self._tokens.error(symbol.at, message)
            for index in range(type.lengths[0]):
                yield from self._leaves(symbol, type.element, f"{path}.{index}")
        else:
            for field, field_type in type.fields():
                yield from self._leaves(symbol, field_type, f"{path}.{field.name}")

    def _annotations(self, symbol: VariableSymbol, type: HlslType | None) -> Annotations:
        """Return the annotations that apply to a resource of a type, or to a whole struct for None.

        Of several registers of the type's class, DirectX takes the last and Vulkan the first.
        """
        letter = RESOURCE_CLASSES[type.name].letter if type else None
        registers = [
            candidate for candidate in symbol.registers if candidate.letter not in ("c", "i")
        ]
        register = next(iter(registers), WrittenRegister("", None, None, symbol.at))
        if of_class := [candidate for candidate in registers if candidate.letter == letter]:
            register = of_class[-1 if self._target == DIRECTX else 0]
        # DXC lets textures and samplers have each other's letter.
        allowed = ("t", "s") if letter in ("t", "s") else (letter,)
        if resource_class(symbol.type) and register.letter not in ("", *allowed):
            written = f"{register.letter}{register.number}"
            message = f"{symbol.name} is a {type}, which takes a {letter} register, not {written}"
            raise self._tokens.error(symbol.at, message)
        if resource_class(symbol.type) and register.letter and letter and self._target == DIRECTX:
            register = register._replace(letter=letter)  # Only Vulkan's shifts go by the letter.
        attributes = symbol.attributes
        for name in ("vk::binding", "vk::counter_binding"):
            if not all(isinstance(argument, int) for argument in attributes.get(name, ())):
                advice = "if the build defines a name in it, pass the same -D"
                message = f"cannot work out the numbers of {name}; {advice}"
                raise self._tokens.error(symbol.at, message)
        return Annotations(
            register.letter,
            register.number,
            register.space,
            vk_binding=whole_argument(attributes, "vk::binding"),
            vk_set=whole_argument(attributes, "vk::binding", 1),
            counter_binding=whole_argument(attributes, "vk::counter_binding"),
            combined="vk::combinedimagesampler" in attributes,
        )
