"""Finds the line of the user's own files that a statement or resource comes from."""

import re
from functools import cached_property

from ..bindings.shader import Group, Shader
from ..ir.tokens import escape
from .declarations import Declaration, blank, find_declarations
from .source import Source


class Locator:
    def __init__(self, source: Source, shader: Shader):
        self._source = source
        self._shader = shader

    @cached_property
    def lines(self) -> list[str]:
        """The user's file, line by line; nothing for a binary."""
        source = self._source
        own = source.hlsl if source.compiled else source.original or source.unoptimized or source.ir
        return own.split("\n") if own else []

    def line(self, statement: int) -> int:
        """The line in `lines`. Compiling and optimizing lose lines: then, that of the resource."""
        source = self._source
        if source.compiled:
            declaration = self.declaration(statement)
            return declaration.main_line if declaration else 1
        if source.unoptimized:
            group = self._shader.group_of.get(statement)
            name = (group.owner or group).name if group else None
            own = source.unoptimized
            return own.count("\n", 0, max(own.find(f'c"{escape(name or "")}\\00"'), 0)) + 1
        line = self._shader.module.lines[statement]
        return source.lines[line - 1] if source.lines else line

    def has_line(self, statement: int) -> bool:
        """Whether `line` means anything for a statement that is no handle."""
        return statement >= 0 and not (self._source.compiled or self._source.unoptimized)

    def declaration(self, handle: int) -> Declaration | None:
        """Where the HLSL declares a handle's resource."""
        shader = self._shader
        if not self._source.hlsl or handle not in shader.handles:
            return None
        own = shader.indexed_by(shader.handles[handle])
        group = shader.group_of[own.id]
        # A heap handle has no name; a sample calls the value what its HLSL calls the variable.
        name = group.name or own.call.result[1:]
        found = self._declarations.get(name) or self._declarations.get(name.rpartition(".")[2], [])
        if len(found) > 1:
            twins = [other for other in shader.groups.values() if other.name == group.name]
            return found[min(twins.index(group), len(found) - 1)]
        return found[0] if found else None

    def declared_type(self, group: Group) -> str | None:
        """The IR cannot tell an append buffer from others, nor a `Buffer<float4>`'s width."""
        is_own = group.first.origin != "heap" and not group.first.is_counter
        declaration = self.declaration(group.id) if is_own else None
        return declaration.type if declaration else None

    def dynamic_accesses(self, name: str) -> list[int]:
        """The lines of the HLSL that index an array by anything but a number or a marked value."""
        access = re.compile(rf"\b{re.escape(name)}\s*\[(?!\s*(?:\d*\s*\]|NonUniformResourceIndex))")
        declared = {own.main_line for own in self._declarations.get(name, ())}
        lines = enumerate(blank(self._source.hlsl).split("\n"), 1)
        return [number for number, text in lines if access.search(text) and number not in declared]

    @cached_property
    def _declarations(self) -> dict[str, list[Declaration]]:
        named: dict[str, list[Declaration]] = {}
        for declaration in self._source.declarations or find_declarations(self._source.hlsl):
            named.setdefault(declaration.name, []).append(declaration)
        return named
