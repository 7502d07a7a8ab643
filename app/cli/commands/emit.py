"""`bindscope emit` writes a Vulkan layout or a root signature that suits all the stages."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ....compiler.checks.finding import Severity
from ....compiler.checks.run import judge
from ....compiler.errors import FlagError
from ....compiler.formats.application import application_document, layout_in_c, signature_macro
from ....compiler.merge import merged_application, merged_samplers
from ....compiler.model.application import Application
from ....compiler.model.program import Program
from ....compiler.model.target import DIRECTX, SPIRV
from ....compiler.pipeline import Pipeline, flags_for
from ....compiler.trace import Trace
from ...state.saving import save
from .. import output
from ..flags import PROJECT_HELP, add_bind, add_files, project_of
from ..loading import load_pipeline

EXAMPLES = (
    "emit sample:counters --format json",
    "emit vs.spv ps.spv --format c -o layout.c",
    "emit sample:dx-ranges --format root-signature",
    "emit shaders --pipeline deferred",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "+", PROJECT_HELP)
    parser.add_argument(
        "--pipeline", metavar="NAME", help="the pipeline to emit, if a project has several"
    )
    help = "json or c for Vulkan (default: json); root-signature for DirectX"
    parser.add_argument("--format", choices=("json", "c", "root-signature"), help=help)
    parser.add_argument("-o", dest="output", metavar="OUT", help="write to a file")
    add_bind(parser)


def run(arguments: Namespace) -> int:
    traces = _load(arguments)
    _require_format_for(traces[0].program, arguments.format)
    pipeline = Pipeline(traces)
    # A layout that does not fit is the reason to emit a new layout, so its errors do not count.
    errors = [
        finding
        for finding in judge(pipeline).findings
        if finding.severity == Severity.ERROR and not finding.rule.judges_application
    ]
    for error in errors:
        location = error.locations[0]
        output.complain(
            f"{location.file}:{location.line or 1}:1: error: {error.summary}; see `bindscope check`"
        )
    if errors:
        return 1
    merged = merged_application(pipeline)
    for (file, line, *_), remark in merged_samplers(pipeline):
        output.complain(f"{file}:{line or 1}:1: note: {remark}")
    text = _text(pipeline, merged, arguments.format)
    if arguments.output in (None, "-"):
        output.write(text)
    else:
        save(arguments.output, text, [file for trace in traces for file in trace.program.inputs])
    return 0


def _load(arguments: Namespace) -> Sequence[Trace]:
    if project := project_of(arguments):
        from ..projects import load_one_pipeline

        return load_one_pipeline(project, arguments, arguments.pipeline)
    if arguments.pipeline:
        raise FlagError("--pipeline", "this flag needs a folder or a project file")
    return load_pipeline(arguments)


def _require_format_for(program: Program, format: str | None) -> None:
    """Refuse a root signature for SPIR-V, and a Vulkan layout for DirectX."""
    wanted = DIRECTX if format == "root-signature" else SPIRV
    if format and program.target != wanted:
        hint = f"; for HLSL, pass {flags_for(wanted)}" if program.is_source else ""
        raise FlagError(f"--format {format}", f"these modules are for {program.target.title}{hint}")


def _text(pipeline: Pipeline, merged: Application, format: str | None) -> str:
    if merged.target == DIRECTX:
        has_vertex_stage = any(entry.shader_type == "vertex" for _, entry in pipeline.entries())
        return signature_macro(merged, has_vertex_stage)
    return layout_in_c(merged) if format == "c" else output.json_text(application_document(merged))
