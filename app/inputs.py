"""Turns the names that people give, such as `a.ll`, `-` or `sample:heap`, into traces."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..compiler.compilers.dxc.command_line import split_dxc_flags
from ..compiler.compilers.dxc.record import DXC
from ..compiler.errors import InputError
from ..compiler.model.hlsl import Annotations, Hlsl, Variable
from ..compiler.model.options import Options
from ..compiler.model.span import Span
from ..compiler.prose import listed
from ..compiler.readers.file import InputFile, Progress, quietly, read_file
from ..compiler.readers.read import CAPTURE_MAGIC, is_json, read_program
from ..compiler.trace import Trace
from ..compiler.tracing import trace_program, trace_source

if TYPE_CHECKING:
    from ..compiler.model.snapshot import Snapshot

SAMPLE = "sample:"


class StageInput(NamedTuple):
    file: InputFile
    options: Options


def read_inputs(stages: Iterable[tuple[str, Options]]) -> list[StageInput]:
    """Read each named file. A sample may be a pipeline, and then it gives several stages."""
    return [stage for name, options in stages for stage in _read(name, options)]


def trace_inputs(inputs: Iterable[StageInput], progress: Progress = quietly) -> list[Trace]:
    """Read each input as a program and run the passes. A capture gives each of its stages."""
    traces: list[Trace] = []
    for file, options in inputs:
        if file.data.startswith(CAPTURE_MAGIC):
            from ..compiler.readers.capture.read import read_only_pipeline

            programs = read_only_pipeline(file, options)
        else:
            programs = [read_program(file, options, progress)]
        progress("Running the passes")
        traces += map(trace_program, programs)
    return traces


def open_names(names: Iterable[str], options: Options, progress: Progress = quietly) -> list[Trace]:
    """Read and trace the named files and samples, all with the same options."""
    return trace_inputs(read_inputs((name, options) for name in names), progress)


def reopen(trace: Trace, options: Options) -> Trace:
    """Open the same module with other options. The module must have HLSL."""
    if trace.file.startswith(SAMPLE):
        return open_names([trace.file], options)[0]
    return trace_source(trace.program, options)


def _read(name: str, options: Options) -> list[StageInput]:
    if name.startswith(SAMPLE):
        return _read_sample(name, options)
    return [StageInput(read_file(name), options)]


def _read_sample(name: str, options: Options) -> list[StageInput]:
    """Read a sample, which is a capture, modules of IR with their HLSL, or only HLSL for DXC."""
    from .. import samples

    sample = name.removeprefix(SAMPLE)
    modules = samples.modules(sample)
    if not modules and (recording := samples.capture(sample)):
        return [StageInput(InputFile(name, recording), options)]
    if not modules:
        raise InputError(name, f"there is no such sample; there are {', '.join(samples.catalog())}")
    if modules[0].ir:
        files = (
            InputFile(SAMPLE + module.name, module.ir.encode(), _source(module.name, module.hlsl))
            for module in modules
        )
        return [StageInput(file, options) for file in files]
    described = samples.catalog()[sample]
    sample_flags, _ = split_dxc_flags(described.dxc_flags.split())
    options = options._replace(
        compiler=options.compiler or DXC,
        dxc=options.dxc if options.dxc.words else sample_flags,
        outline=True,
        headers=samples.headers(described),
        prefers_directx=not (sample_flags.spirv or options.dxc.spirv),
    )
    file = InputFile(name, modules[0].hlsl.encode(), layout=modules[0].layout)
    return [StageInput(file, options)]


def _source(module: str, text: str) -> Hlsl:
    """Return a sample's HLSL with its stored declarations, which saves parsing it."""
    from .. import samples

    lines = text.split("\n")
    variables = [
        Variable(name, type, Span(SAMPLE + module, line, lines[line - 1]), Annotations(**written))
        for name, type, line, written in samples.declarations(module)
    ]
    return Hlsl(text, variables)


def read_side(name: str, other: str, options: Options) -> "Trace | Snapshot":
    """Read one side of a diff: a module, or the part of a saved layout that goes with `other`."""
    from ..compiler.formats.layout import read_layout

    (file, options), *more = _read(name, options)
    if more:
        raise InputError(name, f"this is a pipeline; name one of its modules, such as {file.name}")
    if not is_json(file):
        return trace_program(read_program(file, options))
    modules = read_layout(file.data, file.name)
    if len(modules) == 1:
        return next(iter(modules.values()))
    if other in modules:
        return modules[other]
    namesakes = [path for path in modules if os.path.basename(path) == os.path.basename(other)]
    if len(namesakes) == 1:
        return modules[namesakes[0]]
    listing = listed(modules) or "no modules"
    raise InputError(file.name, f"this layout has {listing}, and none is clearly {other}")


def rebind(traces: Sequence[Trace], requests: Sequence[str]) -> list[Trace]:
    """Return the traces with each `--bind` applied."""
    if not requests:
        return list(traces)
    from ..compiler.fixes.whatif import bind_changes, what_if_each

    return what_if_each(traces, bind_changes(traces, requests))
