"""HLSL whose IR clang made. The outline, if there is one, supplies what compiling loses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...errors import InputError
from ...ir.analysis.shader import Group, read_shader
from ...model.hlsl import Hlsl, Variable
from ...model.options import Options
from ...model.profile import hlsl_triple
from ...model.program import Entry
from ...model.span import Span
from ...tools.clang import Clang, Job, compile_hlsl, find_clang, included_headers
from ...tools.process import Failed
from ..file import InputFile, Progress
from .entry_points import type_by_name
from .outline import Outline
from .program import HlslProgram
from .source.macros import user_defined
from .source.text import SourceFile


@dataclass(frozen=True, eq=False, kw_only=True)
class CompiledProgram(HlslProgram):
    version: int
    outline: Outline | None

    @property
    def reader(self) -> str:
        return "clang"

    @property
    def reading(self) -> str:
        return f"clang {self.version}"

    @cached_property
    def entries(self) -> Sequence[Entry]:
        """clang initializes in the entry point whatever any function uses."""
        group_of = self.shader.group_of
        return [
            Entry(
                name,
                type,
                frozenset(group_of[id].id for id in calls if self._is_reached(group_of[id])),
            )
            for name, type, calls in self.shader.entry_points
        ]

    def _is_reached(self, group: Group) -> bool:
        written = self.declarations[group.id].written
        return written is None or (written, group.first.is_counter) in self._reached

    @cached_property
    def _reached(self) -> set[tuple[Variable, bool]]:
        entries = self.outline.entries if self.outline else []
        resources = {(own.variable, False) for entry in entries for own in entry.resources()}
        return resources | {(own.variable, True) for entry in entries for own in entry.counters()}

    def statement_span(self, statement: int) -> None:
        return None

    def dynamic_accesses(self, resource: int) -> list[Span]:
        written = self.declarations[resource].written
        return self.outline.unmarked_accesses(written) if self.outline and written else []


def compile_with_clang(
    file: InputFile, options: Options, progress: Progress, outline: Outline | None
) -> CompiledProgram:
    try:
        clang = find_clang(options.clang)
    except Failed as failure:
        problem = str(failure) if options.clang else str(failure).partition(";")[0]
        raise InputError(file.name, problem) from None
    progress("Compiling with clang")
    return _compiled_program(file, options, clang, outline)


def _compiled_program(
    file: InputFile, options: Options, clang: Clang, outline: Outline | None
) -> CompiledProgram:
    """Raises `InputError` if clang refuses the file."""
    if outline:
        triple = outline.source.triple
        entry = next(
            (own.function.name for own in outline.entries[:1] if triple.shader_type != "library"),
            "",
        )
    else:
        entry = ""
        triple = hlsl_triple(
            file.name, type_by_name(file.name, options.entry or "") or "compute", options
        )
    job = Job(
        file.name, file.data, triple.text, options.entry or entry or "main", user_defined(options)
    )
    ir, warnings = compile_hlsl(clang, job, options)
    program = CompiledProgram(
        file=file.name,
        options=options,
        hlsl=outline.hlsl() if outline else Hlsl(SourceFile(file).text, []),
        headers=outline.source.headers if outline else included_headers(clang, job, options),
        warnings=warnings,
        shader=read_shader(ir, file.name, options._replace(triple=None)),
        text=ir,
        version=clang.version,
        outline=outline,
    )
    return program.with_absent(outline) if outline else program
