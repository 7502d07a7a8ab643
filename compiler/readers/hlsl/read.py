"""Reads HLSL by having clang compile it."""

import os
import re
from pathlib import Path

from ...analysis.shader import read_shader
from ...model.hlsl import Hlsl
from ...model.options import Options
from ...model.position import Position
from ...tools.clang import compile_hlsl
from ..file import InputFile, Progress, decode
from ..llvm.program import IrProgram
from .declarations import blank, dynamic_accesses, scan_hlsl


class CompiledProgram(IrProgram):
    """Compiling loses the lines of instructions, so a resource stands where it is declared."""

    @property
    def title(self) -> str:
        entry = self.options.entry
        return self.file if entry in (None, "main") else f"{self.file} ({entry})"

    def position(self, resource: int) -> Position:
        written = self.declarations[resource].written
        return written.position if written else Position(self.file, 1)

    def line(self, resource: int) -> int:
        return self.position(resource).main_line

    def statement_position(self, statement: int) -> None:
        return None

    def dynamic_accesses(self, resource: int) -> list[Position]:
        assert self.hlsl
        return dynamic_accesses(self.hlsl, self.file, self.declarations[resource].label)


def read_hlsl(file: InputFile, options: Options, progress: Progress) -> IrProgram:
    progress("Compiling with clang")
    text = decode(file)
    compiled = compile_hlsl(
        file.name,
        text,
        os.path.isfile(file.name),
        options,
        _shader_type(file.name, text, options.entry or "main"),
    )
    shader = read_shader(compiled.ir, file.name, options._replace(triple=None))
    return CompiledProgram(
        file=file.name,
        options=options,
        hlsl=Hlsl(text, scan_hlsl(compiled.expanded, file.name).variables),
        headers=compiled.headers,
        warnings=compiled.warnings,
        shader=shader,
        text=compiled.ir,
    )


_HINTS = dict.fromkeys(("vs", "vert", "vertex"), "vertex") | dict.fromkeys(
    ("ps", "frag", "pixel"), "pixel"
)


def _shader_type(file: str, text: str, entry: str) -> str:
    """From the entry point's attribute; else from a name such as `SkyPS` or `sky.frag.hlsl`."""
    found = re.search(rf"\b{re.escape(entry)}\s*\(", blank(text))
    before = re.split("[;}]", text[: found.start()])[-1] if found else ""
    if attribute := re.search(r'\[shader\("(\w+)"\)\]|\[numthreads', before):
        return attribute[1] or "compute"
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", f"{Path(file).stem} {entry}")
    return next(
        (_HINTS[word] for word in map(str.lower, reversed(words)) if word in _HINTS), "compute"
    )
