"""The commands that print a result. Each imports what it alone needs, so that all start quickly."""

from argparse import Namespace
from collections.abc import Callable, Sequence

from ..compiler.bindings.resources import Resource
from ..compiler.documents import SCHEMA, layout_entry
from ..compiler.errors import InputError
from ..compiler.inputs.source import Source
from ..compiler.load import trace_source
from ..compiler.trace import Trace
from . import output
from .arguments import options_of, version
from .opening import read_side, read_sources, rebind
from .render.rows import Row


def load(arguments: Namespace, sources: Sequence[Source] | None = None) -> list[Trace]:
    """The modules with any `--bind` applied; but of `sources` that are given, as they are."""
    options = options_of(arguments)
    traces = [trace_source(s, options) for s in sources or read_sources(arguments.files, options)]
    traces = rebind(traces, arguments.bind) if arguments.bind and not sources else traces
    for trace in traces:
        if trace.source.warnings:
            output.complain(*trace.source.warnings.split("\n", 1))
        for handle in trace.shader.guessed_counters[:1]:
            where = f"{trace.file}:{trace.locator.line(handle.id)}:1"
            output.complain(
                f"{where}: warning: nothing says which operand is the set; reading set first"
                " (see --counter-order)"
            )
        if arguments.step is not None:
            try:
                trace.require_step(arguments.step)
            except IndexError as error:
                raise InputError(trace.file, str(error)) from None
    return traces


def load_sides(arguments: Namespace) -> tuple[Trace | list[Resource], Trace | list[Resource]]:
    sides = options_of(arguments).each_stage([arguments.old, arguments.new])
    (_, old_options), (_, new_options) = sides
    old = read_side(arguments.old, arguments.new, old_options)
    new = read_side(arguments.new, arguments.old, new_options)
    if arguments.bind and isinstance(new, Trace):
        (new,) = rebind([new], arguments.bind)
    return old, new


def _load_ir(arguments: Namespace) -> Trace:
    trace, *others = load(arguments)
    if others:
        names = ", ".join(own.file for own in (trace, *others))
        raise InputError(
            arguments.files[0], f"this is a pipeline; name one of its modules: {names}"
        )
    if trace.source.reflection and arguments.command in ("legalize", "graph"):
        raise InputError(
            trace.file, "a SPIR-V binary has no steps and no IR; try layout, check or diff"
        )
    return trace


def _finished(traces: Sequence[Trace], step: int | None = None) -> int:
    """Say where each pass stopped, if it did by that step. Give the exit status."""
    status = 0
    for trace in traces:
        if (failure := trace.failure) and (step is None or step > trace.rewrites.index(failure)):
            output.complain(
                f"{trace.file}:{trace.locator.line(failure.statements[-1])}:1: error: {trace.error}"
            )
            status = 1
    return status


def layout(arguments: Namespace) -> int:
    traces = load(arguments)
    if getattr(arguments, "json", False):
        output.show_json(
            {"schema": SCHEMA, "modules": [layout_entry(t, arguments.step) for t in traces]}
        )
    else:
        from .render.layout_report import layout_report

        output.show(
            [row for trace in traces for row in (Row(), *layout_report(trace, arguments.step))][1:]
        )
    return _finished(traces, arguments.step)


def steps(arguments: Namespace) -> int:
    from .documents import steps_document
    from .render.step_report import step_report

    trace = _load_ir(arguments)
    if arguments.json:
        output.show_json(steps_document(trace))
    else:
        output.show(step_report(trace, output.width()))
    return _finished([trace])


def legalize(arguments: Namespace) -> int:
    trace = _load_ir(arguments)
    if _finished([trace], arguments.step):
        return 1
    if arguments.output in (None, "-"):
        output.write(trace.text(arguments.step))
    else:
        output.save(arguments.output, trace.text(arguments.step), trace.source.inputs)
    return 0


def graph(arguments: Namespace) -> int:
    from .render.graph import graph_dot, graph_text

    trace = _load_ir(arguments)
    step = len(trace.rewrites) + 1 if arguments.step is None else arguments.step
    if arguments.format == "dot":
        output.write(graph_dot(trace, step))
    else:
        output.show(graph_text(trace, step) or [Row([("This module has no resources.", "")])])
    return _finished([trace], arguments.step)


def check(arguments: Namespace) -> int:
    from ..compiler.checks import run
    from ..compiler.checks.codes import CODES
    from .documents import findings_document, sarif_document
    from .render.findings import finding_rows, tally

    ignored = {code for codes in arguments.ignore for code in codes.split(",")}
    if unknown := sorted(ignored - CODES.keys()):
        raise InputError("--ignore", f"'{unknown[0]}' is not a code; there are {', '.join(CODES)}")
    findings = [finding for finding in run.check(load(arguments)) if finding.code not in ignored]
    if arguments.format == "json":
        output.show_json(findings_document(findings))
    elif arguments.format == "sarif":
        output.show_json(sarif_document(findings, version()))
    else:
        rows = [
            row for finding in findings for row in (*finding_rows(finding, output.width()), Row())
        ]
        output.show([*rows, Row(tally(findings))])
    failing = ("error", "warning") if arguments.strict else ("error",)
    return int(any(finding.severity in failing for finding in findings))


def diff(arguments: Namespace) -> int:
    from ..compiler import diff as compare
    from .documents import diff_document
    from .render.changes import difference_rows

    old, new = load_sides(arguments)
    differences = compare.diff(old, new)
    if arguments.json:
        output.show_json(diff_document(differences))
    else:
        output.show(
            difference_rows(differences, output.width(), most=len(differences))
            or [Row([("no changes", "ok")])]
        )
    return _finished([side for side in (old, new) if isinstance(side, Trace)]) or int(
        bool(differences)
    )


def verify(arguments: Namespace) -> int:
    from ..compiler.crosscheck import DISAGREES, crosscheck
    from .render.verdict import verdict_rows

    results = [(trace.source, crosscheck(trace)) for trace in load(arguments)]
    if arguments.json:
        modules = [
            {"file": source.file, "parts": [part._asdict() for part in parts]}
            for source, parts in results
        ]
        output.show_json({"schema": SCHEMA, "modules": modules})
    else:
        for source, parts in results:
            output.show([Row([(source.title, "title")]), *verdict_rows(parts, output.width())])
    return int(any(part.verdict == DISAGREES for _, parts in results for part in parts))


def export(arguments: Namespace) -> int:
    from .export import export_page, step_range
    from .theme import find_theme

    trace = _load_ir(arguments)
    page = export_page(
        trace, step_range(trace, arguments.steps), find_theme(arguments.theme or "dark")
    )
    output.save(arguments.output, page, trace.source.inputs)
    return 0


HEADLESS: dict[str, Callable[[Namespace], int]] = {
    command.__name__: command
    for command in (layout, steps, legalize, graph, check, diff, verify, export)
}
