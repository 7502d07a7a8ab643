"""Loads the shaders that a command names, and prints their warnings on standard error."""

from argparse import Namespace
from collections.abc import Sequence

from ...compiler.errors import InputError
from ...compiler.trace import Trace
from ..inputs import StageInput, read_inputs, rebind, trace_inputs
from ..reading_flags import stages_of
from .flags import is_project
from .output import complain


def read_stages(arguments: Namespace) -> list[StageInput]:
    """Read the files that the command names, each with its options. A project is refused."""
    if project := next(filter(is_project, arguments.files), None):
        advice = f"name the files of one pipeline. `bindscope layout {project}` lists a project's"
        raise InputError(project, f"this command takes no folder, project or lesson; {advice}")
    return read_inputs(stages_of(arguments, arguments.files))


def load_pipeline(arguments: Namespace) -> list[Trace]:
    """Load the stages that the command names, and apply any `--bind`."""
    traces = rebind(trace_inputs(read_stages(arguments)), arguments.bind)
    announce(traces, arguments.step)
    return traces


def load_stage(arguments: Namespace) -> Trace:
    """Load the input of a command that takes exactly one module."""
    return only_stage(load_pipeline(arguments), arguments)


def only_stage(traces: Sequence[Trace], arguments: Namespace) -> Trace:
    """Return the only trace, or raise `InputError` if the command's file is a pipeline."""
    trace, *others = traces
    if others:
        files = list(dict.fromkeys(stage.file for stage in traces))
        advice = "choose one entry point with -E"
        if len(files) > 1:
            advice = f"name one of its modules: {', '.join(files)}"
        raise InputError(arguments.files[0], f"this is a pipeline; {advice}")
    return trace


def require_code(trace: Trace) -> None:
    if trace.code is None:
        message = "a binary has no steps and no IR; try layout, check or diff"
        raise InputError(trace.file, message)


def announce(traces: Sequence[Trace], step: int | None) -> None:
    """Print the readers' warnings, and raise `InputError` if a trace has no step `step`."""
    for trace in traces:
        if trace.program.warnings:
            complain(*trace.program.warnings.split("\n", 1))
        for line in trace.program.notes:
            complain(line)
        try:
            trace.require_step(step)
        except IndexError as error:
            raise InputError(trace.file, str(error)) from None


def exit_status(traces: Sequence[Trace], step: int | None = None) -> int:
    """Print the error of each trace whose pass failed by `step`. Return 1 if any did, or else 0."""
    status = 0
    for trace in traces:
        number, failure = next(iter(trace.layouts.failures.items()), (0, None))
        if failure and (step is None or number <= step):
            span = trace.span_of(failure)
            complain(f"{span.file}:{span.line}:1: error: {failure.error}")
            status = 1
    return status
