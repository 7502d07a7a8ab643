"""`bindscope verify`."""

from argparse import ArgumentParser, Namespace

from ....compiler.formats.layout import SCHEMA
from ....compiler.queries.crosscheck import crosscheck
from ....compiler.queries.verdict import Verdict
from ...render.reports.basis import basis
from ...render.reports.verdict import verdict_rows
from ...render.rows import Row
from .. import output
from ..flags import add_bind, add_files, add_json
from ..loading import load_pipeline

EXAMPLES = ("verify sample:implicit-gaps", "verify shader.ll --clang clang-23")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, "+")
    add_json(parser)
    add_bind(parser)


def run(arguments: Namespace) -> int:
    results = [(trace, crosscheck(trace)) for trace in load_pipeline(arguments)]
    if arguments.json:
        modules = [
            {"file": trace.file, "parts": [part._asdict() for part in parts]}
            for trace, parts in results
        ]
        output.show_json({"schema": SCHEMA, "modules": modules})
    else:
        for trace, parts in results:
            title = [
                (trace.program.title, "title"),
                (basis(trace) and f" · {basis(trace)}", "muted"),
            ]
            output.show([Row(title), *verdict_rows(parts, output.width())])
    return int(any(part.verdict == Verdict.DISAGREES for _, parts in results for part in parts))
