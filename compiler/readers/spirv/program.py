"""A SPIR-V binary as a program. What its code does is worked out when somebody asks."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...model.binary import BinaryProgram
from ...model.hlsl import Unread
from ...model.language import Language
from ...model.program import Program
from ...model.push_constant import PushConstant
from ...model.use import Effect, Selection, Use
from ...prose import listed
from .binary import Binary
from .constants import Constants
from .flow import Reach, base_of, chain_of, follow, is_opaque, leading_to
from .instructions import VARIABLES, Decoration, Instruction
from .roots import Pick, Root
from .uniformity import Uniformity

_DESCRIPTOR_HEAP = 5128
"""With this capability, an index counts as non-uniform unless it is decorated otherwise."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SpirvProgram(BinaryProgram):
    binary: Binary
    constants: Constants
    roots: Mapping[int, Root]
    reached: Collection[int]
    """The functions and variables that some entry point uses."""
    blocks: Sequence[PushConstant]
    not_understood: Sequence[Unread]

    @property
    def push_constants(self) -> Sequence[PushConstant]:
        return self.blocks

    @property
    def language(self) -> Language:
        return self.binary.language

    def type_reason(self, resource: int) -> str:
        return self.roots[resource].reason

    def why_unused(self, resource: int) -> str:
        return "Nothing keeps it alive: no entry point's interface or call tree names it."

    def guesses(self) -> list[str]:
        return [
            f"{self.file}: note: {own.what}, so {own.consequence}" for own in self.not_understood
        ]

    @property
    def unread(self) -> Sequence[Unread]:
        return self.not_understood

    def writes(self, resource: int) -> bool:
        changing = (Effect.WRITE, Effect.UNKNOWN)
        is_writable = self.variables[resource].type.writable
        return is_writable and any(use.effect in changing for use in self.uses(resource))

    def uses(self, resource: int) -> Sequence[Use]:
        picks = self.roots[resource].heap_picks
        starts = [pick.instruction.result for pick in picks] or [resource]
        return [
            Use(effect, own.spelled, self.binary.spell(own.function), own.at)
            for start in starts
            for own, effect in self.reach(start).accesses
            if own.function in self.reached
        ]

    def reach(self, value: int) -> Reach:
        if value not in self._reaches:
            self._reaches[value] = follow(self.binary, value)
        return self._reaches[value]

    @cached_property
    def _reaches(self) -> dict[int, Reach]:
        return {}

    def picks(self, resource: int) -> Sequence[Pick]:
        root = self.roots[resource]
        return list(self._array_picks(resource)) if root.dimensions else root.heap_picks

    def _array_picks(self, resource: int) -> Iterator[Pick]:
        """The access chains whose indices, or some of them, choose among descriptors."""
        binary, dimensions = self.binary, self.roots[resource].dimensions
        for value in sorted(self.reach(resource).values & binary.definitions.keys()):
            instruction = binary.definitions[value]
            if not (chain := chain_of(instruction)):
                continue
            base, indices = base_of(binary, value)
            is_whole = base == resource or self._points_at_descriptors(base)
            if is_whole and len(indices) - len(chain.indices) < dimensions <= len(indices):
                yield Pick(instruction, value, indices[:dimensions], indices[dimensions:])

    def _points_at_descriptors(self, pointer: int) -> bool:
        """As a parameter does that takes an array of images."""
        binary = self.binary
        type = binary.definitions.get(binary.definitions[pointer].type)
        if type is None or type.op != "TypePointer" or binary.op(pointer) in VARIABLES:
            return False
        return is_opaque(binary, type.words[-1])

    def selections(self, producer: Program | None = None) -> Sequence[Selection]:
        picks = [
            (id, pick)
            for id in self.variables
            if id in self.used
            for pick in self.picks(id)
            if pick.instruction.function in self.reached
        ]
        if not picks:
            return []
        # Compilers differ in which of the values from the index to the access they decorate.
        starts = (pick.instruction.result for _, pick in picks)
        marked_later = leading_to(self.binary, starts, self._non_uniform)
        searches = [self._search(instanced, producer) for instanced in (False, True)]
        return [
            self._selection(id, pick, [] if pick.instruction.result in marked_later else searches)
            for id, pick in picks
        ]

    def _search(self, instanced: bool, producer: Program | None = None) -> Uniformity:
        earlier = producer._search(instanced) if isinstance(producer, SpirvProgram) else None
        return Uniformity(self.binary, self.constants, instanced, earlier)

    def _selection(self, resource: int, pick: Pick, searches: list[Uniformity]) -> Selection:
        found = Selection(resource, pick.instruction.at, self._index(pick))
        unmarked = self._unmarked(pick)
        for search in searches:
            if path := next(filter(None, map(search.path_to, unmarked)), None):
                variation = [(own.at, self._step_name(own)) for own in path]
                return found._replace(variation=variation, is_per_instance=search.instanced)
        return found

    def _index(self, pick: Pick) -> int | str:
        known = self.constants.literal(pick.indices[0]) if len(pick.indices) == 1 else None
        if known is not None:
            return known
        return listed(map(self._value_name, pick.indices)) or "0"

    def _value_name(self, id: int) -> str:
        """What is loaded from a variable goes by the variable's name."""
        binary = self.binary
        if binary.op(id) == "Load" and binary.definitions[id].ids:
            return binary.names.get(binary.definitions[id].ids[0]) or binary.spell(id)
        known = self.constants.literal(id)
        return binary.spell(id) if known is None else str(known)

    def _step_name(self, instruction: Instruction) -> str:
        if instruction.op in (*VARIABLES, "FunctionParameter"):
            return self.binary.spell(instruction.result)
        return instruction.spelled

    def _unmarked(self, pick: Pick) -> list[int]:
        if (
            _DESCRIPTOR_HEAP in self.binary.capabilities
            or pick.instruction.at in self.marked
            or pick.pointer in self._non_uniform
        ):
            return []
        indices = (id for id in pick.indices if id not in self._non_uniform)
        return [id for id in indices if self.constants.number(id) is None]

    @cached_property
    def _non_uniform(self) -> set[int]:
        decorations = self.binary.decorations.items()
        return {id for id, own in decorations if Decoration.NON_UNIFORM in own}
