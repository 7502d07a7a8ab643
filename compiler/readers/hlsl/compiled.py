"""Builds a program of HLSL from clang's IR. The outline, if any, supplies what compiling loses."""

from dataclasses import replace
from functools import cache, partial

from ...errors import InputError
from ...ir.analysis.shader import read_shader
from ...model.hlsl import Hlsl
from ...model.options import Options
from ...model.program import Program, Reader, Usage, usage_of
from ...model.span import Span
from ...model.target import SPIRV
from ...tools.clang import Clang, Job, compile_hlsl, find_clang, included_headers
from ...tools.process import Failed
from ..file import InputFile, Progress
from ..llvm.program import ProgramIr, derive_from_ir, program_of, usage_in_ir, variables_by_line
from .linking import links_by_resource, source_dataflow
from .outline import Outline
from .parse import guess_triple
from .source.macros import user_defined
from .source.text import SourceFile
from .source_program import absent_resources, notes_on_options, with_source


def compile_with_clang(
    file: InputFile, options: Options, progress: Progress, outline: Outline | None
) -> Program:
    """Find clang and compile the file. Raises `InputError` if clang is missing or refuses it."""
    try:
        clang = find_clang(options.clang)
    except Failed as failure:
        problem = str(failure) if options.clang else str(failure).partition(";")[0]
        raise InputError(file.name, problem) from None
    progress("Compiling with clang")
    return _compiled_program(file, options, clang, outline)


def _compiled_program(
    file: InputFile, options: Options, clang: Clang, outline: Outline | None
) -> Program:
    """Compile the file. Raises `InputError` if clang refuses it."""
    triple = outline.source.triple if outline else guess_triple(file.name, options)
    entry = options.entry or "main"
    if not options.entry and outline and outline.entries and triple.shader_type != "library":
        entry = outline.entries[0].function.name
    job = Job(file.name, file.data, triple.text, entry, user_defined(options))
    text, warnings = compile_hlsl(clang, job, options)
    shader = read_shader(text, file.name, options._replace(triple=None))
    hlsl = outline.hlsl() if outline else Hlsl(SourceFile(file).text, [])
    variables = variables_by_line(shader, hlsl.variables)
    links = cache(lambda: links_by_resource(outline, shader) if outline else {})

    def derive(program: Program, ir: ProgramIr) -> Program:
        program = with_source(derive_from_ir(program, ir, variables), hlsl, outline)
        declarations = [
            declaration._replace(
                span=declaration.written.span if declaration.written else Span(file.name, 1)
            )
            for declaration in program.declarations.values()
        ]
        if outline:
            called = {declaration.written for declaration in declarations}
            declarations += absent_resources(outline, called, program.target)
            program = replace(
                program, read_dataflow=cache(lambda: source_dataflow(outline, links(), ir))
            )
        program = replace(
            program, declarations={declaration.id: declaration for declaration in declarations}
        )
        return replace(program, find_usage=cache(partial(_usage, program, ir, outline)))

    return program_of(
        ProgramIr(shader, text, derive),
        options,
        reader=Reader.CLANG,
        reading=f"clang {clang.version}",
        hlsl=hlsl,
        headers=outline.source.headers if outline else included_headers(clang, job, options),
        warnings=warnings,
        notes=notes_on_options(file.name, options, shader.triple.target, hlsl),
    )


def _usage(program: Program, ir: ProgramIr, outline: Outline | None) -> Usage:
    """Work out which resources and push constants the entry points of clang's output use.

    clang's entry point makes the handles of all functions, so a resource counts as used only if the
    outline reaches it too.
    """
    in_ir, followed = usage_in_ir(ir), outline.entries if outline else []
    reached = {(resource.variable, False) for entry in followed for resource in entry.resources()}
    reached |= {(buffer.variable, True) for entry in followed for buffer in entry.counters()}
    unreached = {
        id
        for id, declaration in program.declarations.items()
        if declaration.written and (declaration.written, declaration.is_counter) not in reached
    }
    # Where clang has laid a block of push constants out, its size counts and not the outline's.
    compiled = {
        block.name: block._replace(span=Span(program.file, 1)) for block in in_ir.push_constants
    }
    declared = program.hlsl.push_constants if program.hlsl and program.target == SPIRV else ()
    push_constants = [
        compiled.get(block.name, block)._replace(span=block.span) for block in declared
    ]
    entries = [entry._replace(resources=entry.resources - unreached) for entry in in_ir.entries]
    return usage_of(entries, push_constants or list(compiled.values()))
