"""`bindscope check`."""

from argparse import ArgumentParser, Namespace

from ....compiler.checks.codes import CODES, Severity
from ....compiler.checks.run import check
from ....compiler.errors import FlagError
from ....compiler.formats.reports import findings_document
from ....compiler.pipeline import Pipeline
from ...render.reports.basis import basis_rows
from ...render.reports.findings import findings_report
from .. import output
from ..flags import add_bind, add_files, add_layout, application_of
from ..loading import load_pipeline
from ..version import version

EXAMPLES = (
    "check sample:type-collision",
    "check vs.spv ps.spv --strict",
    "check shader.hlsl --format sarif",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "+")
    add = parser.add_argument
    add("--format", choices=("text", "json", "sarif"), default="text")
    add("--strict", action="store_true", help="exit 1 on a warning too")
    help = "leave out findings with this code"
    add("--ignore", action="append", default=[], metavar="CODE", help=help)
    add_layout(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    ignored = {code for codes in arguments.ignore for code in codes.split(",")}
    if unknown := sorted(ignored - CODES.keys()):
        raise FlagError("--ignore", f"'{unknown[0]}' is not a code; there are {', '.join(CODES)}")
    traces = load_pipeline(arguments)
    found = check(Pipeline(traces, application_of(arguments)))
    findings = [finding for finding in found if finding.code not in ignored]
    if arguments.format == "json":
        output.show_json(findings_document(findings))
    elif arguments.format == "sarif":
        from ....compiler.formats.sarif import sarif_document

        output.show_json(sarif_document(findings, version()))
    else:
        output.show([*basis_rows(traces), *findings_report(findings, output.width())])
    failing = (Severity.ERROR, Severity.WARNING) if arguments.strict else (Severity.ERROR,)
    return int(any(finding.severity in failing for finding in findings))
