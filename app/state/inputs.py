"""From the names that people give, such as `a.ll`, `-` or `sample:heap`, to traces."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...compiler.compilers import trace_program
from ...compiler.errors import InputError
from ...compiler.formats.layout import read_layout
from ...compiler.model.options import Options
from ...compiler.model.resource import Resource
from ...compiler.prose import listed
from ...compiler.readers.file import InputFile, Progress, decode, quietly, read_file
from ...compiler.readers.read import read_program
from ...compiler.trace import Trace

SAMPLE = "sample:"


class StageInput(NamedTuple):
    file: InputFile
    options: Options


def read_inputs(stages: Iterable[tuple[str, Options]]) -> list[StageInput]:
    """A sample may be a pipeline, and so give several."""
    return [StageInput(file, options) for name, options in stages for file in _read(name)]


def trace_inputs(inputs: Iterable[StageInput], progress: Progress = quietly) -> list[Trace]:
    traces = []
    for file, options in inputs:
        program = read_program(file, options, progress)
        progress("Running the passes")
        traces.append(trace_program(program))
    return traces


def open_names(names: Iterable[str], options: Options, progress: Progress = quietly) -> list[Trace]:
    return trace_inputs(read_inputs((name, options) for name in names), progress)


def _read(name: str) -> list[InputFile]:
    if not name.startswith(SAMPLE):
        return [read_file(name)]
    from ... import samples

    found = samples.modules(name.removeprefix(SAMPLE))
    if not found:
        raise InputError(name, f"there is no such sample; there are {', '.join(samples.catalog())}")
    return [InputFile(SAMPLE + own.name, own.ir.encode(), own.hlsl) for own in found]


def read_side(name: str, other: str, options: Options) -> Trace | list[Resource]:
    """One side of a diff: a module, or the part of a saved layout that goes with `other`."""
    file, *more = _read(name)
    if more:
        raise InputError(name, f"this is a pipeline; name one of its modules, such as {file.name}")
    if not file.data.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{"):
        return trace_program(read_program(file, options))
    modules = read_layout(decode(file), file.name)
    alike = [own for own in modules if os.path.basename(own) == os.path.basename(other)]
    if len(modules) == 1:
        return next(iter(modules.values()))
    if other in modules or len(alike) == 1:
        return modules[other if other in modules else alike[0]]
    listing = listed(modules) or "no modules"
    raise InputError(file.name, f"this layout has {listing}, and none is clearly {other}")


def rebind(traces: Sequence[Trace], requests: Sequence[str]) -> list[Trace]:
    """With each `--bind` applied."""
    if not requests:
        return list(traces)
    from ...compiler.queries.whatif import bind_changes, what_if_each

    return what_if_each(traces, bind_changes(traces, requests))
