"""`bindscope legalize` prints the IR as the passes leave it."""

from argparse import ArgumentParser, Namespace

from ...state.saving import save
from .. import output
from ..flags import add_bind, add_files, add_step
from ..loading import exit_status, load_stage, require_code

EXAMPLES = ("legalize shader.ll -o legal.ll", "legalize sample:heap-overlap --step 5")


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser, 1)
    add_step(parser)
    parser.add_argument("-o", dest="output", metavar="OUT", help="write to a file")
    add_bind(parser)


def run(arguments: Namespace) -> int:
    trace = load_stage(arguments)
    require_code(trace)
    if exit_status([trace], arguments.step):
        return 1
    if arguments.output in (None, "-"):
        output.write(trace.text(arguments.step))
    else:
        save(arguments.output, trace.text(arguments.step), trace.program.inputs)
    return 0
