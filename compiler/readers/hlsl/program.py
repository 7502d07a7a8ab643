"""What HLSL adds to its IR, however that was made: its own lines, and what it leaves unused."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...ir.analysis.handle_types import handle_type
from ...ir.types import first_type
from ...model.declaration import Declaration, Origin
from ...model.push_constant import PushConstant
from ...model.span import Span
from ...model.target import SPIRV, Target
from ...prose import listed
from ..llvm.program import IrProgram
from .outline import Outline
from .resources import Global
from .writing.types import TypeWriter

_ABSENT = 1 << 40
"""The first id for a resource that has no call. No statement has one so high."""


@dataclass(frozen=True, eq=False, kw_only=True)
class HlslProgram(IrProgram):
    absent: Sequence[Declaration] = ()
    """The resources that are declared, and that the compiler makes no call for."""

    def with_absent(self, outline: Outline) -> Self:
        present = {own.written for own in self.declarations.values()}
        types = TypeWriter(self.target, self.options.dxc)
        absent = [
            _absent(_ABSENT + number, resource, types, self.target)
            for number, resource in enumerate(outline.globals.resources)
            if resource.variable not in present
        ]
        return replace(self, absent=absent)

    @cached_property
    def declarations(self) -> Mapping[int, Declaration]:
        own = map(self._declaration, self.shader.groups.values())
        return {declaration.id: declaration for declaration in (*own, *self.absent)}

    @cached_property
    def used(self) -> Collection[int]:
        return {id for entry in self.entries for id in entry.resources}

    @cached_property
    def push_constants(self) -> Sequence[PushConstant]:
        """Where a compiler has laid one out, its size counts, and not the outline's."""
        declared = self.hlsl.push_constants if self.hlsl and self.target == SPIRV else ()
        if self.is_approximate:
            return declared
        compiled = {own.name: own for own in super().push_constants}
        return [
            compiled[own.name]._replace(span=own.span) if own.name in compiled else own
            for own in declared
        ] or list(compiled.values())

    def why_unused(self, resource: int) -> str:
        if resource >= _ABSENT:
            return "It is declared, but nothing that the entry point does depends on it."
        if any(handle.id in self.shader.live for handle in self.shader.groups[resource].handles):
            return (
                "The entry point does not reach it. Another function does, and clang keeps every"
                " function that is not static until after the numbering."
            )
        return super().why_unused(resource)

    def guesses(self) -> list[str]:
        options = self.options
        if flags := listed(options.dxc.not_modelled):
            return [f"{self.file}: note: ignored {flags}, which can change what is used"]
        if options.compiler or options.triple or self.target != SPIRV:
            return []
        if self.hlsl and self.hlsl.root_signatures:
            return [
                f"{self.file}: note: its root signature is checked only for DirectX; add"
                " --compiler dxc"
            ]
        advice = "these are LLVM's rules for SPIR-V; for DXC's DXIL, add --compiler dxc"
        return [f"{self.file}: note: {advice}"] if options.dxc.is_pasted else []

    @property
    def is_source(self) -> bool:
        return True

    @property
    def title(self) -> str:
        entry = self.options.entry
        return self.file if entry in (None, "main") else f"{self.file} ({entry})"

    def span(self, resource: int) -> Span:
        written = self.declarations[resource].written
        return written.span if written else self.statement_span(resource) or Span(self.file, 1)

    def line(self, resource: int) -> int:
        return self.span(resource).main_line


def _absent(id: int, resource: Global, types: TypeWriter, target: Target) -> Declaration:
    variable = resource.variable
    type = handle_type(first_type(types.handle(resource.type._replace(lengths=()), resource)))
    return Declaration(
        id=id,
        name=variable.name,
        label=variable.name,
        type=type._replace(hlsl=variable.type, ir=None),
        length=resource.length,
        origin=Origin.EXPLICIT if variable.annotations.names_a_place(target) else Origin.IMPLICIT,
        set=None,
        binding=None,
        written=variable,
    )
