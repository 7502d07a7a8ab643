"""Finds the line of the user's own file that a statement or resource comes from."""

import re
from functools import cached_property

from ..bindings.shader import Shader
from ..ir.tokens import escape
from .source import Source

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DECLARED = re.compile(r"\b[ct]buffer\s+(\w+)|(?:\w|>)\s*\b(\w+)\s*(?:\[[^\]\n]*\]\s*)*(?=[:;,=])")
_RESOURCE_TYPE = re.compile(r"[Bb]uffer|Texture|Sampler|Acceleration|Subpass")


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
            return self.declaration(statement) or 1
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

    def declaration(self, handle: int) -> int | None:
        """The line of the HLSL that declares a handle's resource."""
        shader = self._shader
        if handle not in shader.handles:
            return None
        own = shader.indexed_by(shader.handles[handle])
        group = shader.group_of[own.id]
        # A heap handle has no name; a sample calls the value what its HLSL calls the variable.
        name = group.name or own.call.result[1:]
        lines = self._declarations.get(name.partition(".")[0], [])
        if len(lines) > 1:
            twins = [other.id for other in self._shader.groups.values() if other.name == group.name]
            return lines[min(twins.index(group.id), len(lines) - 1)]
        return lines[0] if lines else None

    @cached_property
    def _declarations(self) -> dict[str, list[int]]:
        """For each name, the lines that declare it: as a resource if any do, else at all."""
        code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), self._source.hlsl)
        resources: dict[str, list[int]] = {}
        others: dict[str, list[int]] = {}
        for number, line in enumerate(code.split("\n"), 1):
            is_resource = (
                _RESOURCE_TYPE.search(line)
                and "(" not in line.partition(":")[0].rpartition("]]")[2]
            )
            for block, name in _DECLARED.findall(line):
                (resources if is_resource else others).setdefault(block or name, []).append(number)
        return {name: lines[:1] for name, lines in others.items()} | resources
