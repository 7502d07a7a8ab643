"""`bindscope verify`."""

from argparse import ArgumentParser, Namespace

from ....compiler.formats.layout import SCHEMA
from ....compiler.queries.crosscheck import Verdict, crosscheck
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
    results = [(trace.program, crosscheck(trace)) for trace in load_pipeline(arguments)]
    if arguments.json:
        modules = [
            {"file": program.file, "parts": [part._asdict() for part in parts]}
            for program, parts in results
        ]
        output.show_json({"schema": SCHEMA, "modules": modules})
    else:
        for program, parts in results:
            output.show([Row([(program.title, "title")]), *verdict_rows(parts, output.width())])
    return int(any(part.verdict == Verdict.DISAGREES for _, parts in results for part in parts))
