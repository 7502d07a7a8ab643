"""The command line: every command, its flags and its examples."""

import argparse
from collections.abc import Sequence
from typing import Any

from ..compiler.bindings.counter_order import BINDING_SET, SET_BINDING
from ..compiler.inputs.source import Options

COMMANDS = {
    "layout": (
        "print the descriptor sets or registers",
        "layout shader.hlsl",
        "layout shader.ll --json > bindings.lock",
        "layout sample:implicit-gaps --step 2",
    ),
    "steps": (
        "print every step, with its reason and its edits",
        "steps sample:heap-counters",
        "steps shader.ll --json",
    ),
    "legalize": (
        "print the rewritten IR",
        "legalize shader.ll -o legal.ll",
        "legalize sample:heap-overlap --step 5",
    ),
    "graph": (
        "draw the def-use graph around the handles",
        "graph sample:counters",
        "graph shader.ll --format dot | dot -Tsvg",
    ),
    "check": (
        "report collisions and other findings",
        "check sample:type-collision",
        "check vs.spv ps.spv --strict",
        "check shader.hlsl --format sarif",
    ),
    "diff": (
        "say what moved between two layouts, and why",
        "diff old.ll new.ll",
        "diff bindings.lock shader.hlsl",
        "diff old.ll new.ll --screen",
    ),
    "verify": (
        "have LLVM check the module and our numbers",
        "verify sample:implicit-gaps",
        "verify shader.ll --clang clang-23",
    ),
    "learn": (
        "take the course, or one lesson",
        "learn",
        "learn counters",
        "learn my-lesson.toml",
        "learn --list",
    ),
    "export": (
        "write a page that steps without bindscope",
        "export sample:heap-overlap -o handout.html",
        "export big.ll --steps 100:150 -o part.html",
    ),
    "serve": (
        "serve the screen to browsers",
        "serve",
        "serve vs.hlsl ps.hlsl my-lesson.toml --port 8080",
    ),
}
"""What each command does, and some examples."""
_SCREEN = (
    "step through LLVM's resource-binding legalization",
    "",
    "sample:heap-overlap",
    "shader.hlsl",
    "vs.ll ps.ll",
)
_FILE = "LLVM IR, bitcode, HLSL or SPIR-V; - for standard input; or sample:NAME"
_EXITS = """exit status:
  0  fine
  1  an error finding, a difference, a disagreement, or a pass that could not finish
  2  a wrong call or unreadable input"""


def version() -> str:
    from importlib.metadata import version

    return version("bindscope")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The first word is a command, or else the screen is meant."""
    command = argv[0] if argv and argv[0] in COMMANDS else ""
    summary, *examples = COMMANDS.get(command, _SCREEN)
    listing = (
        ""
        if command
        else "commands:\n" + "".join(f"  {n:<10}{c[0]}\n" for n, c in COMMANDS.items()) + "\n"
    )
    shown = "".join(f"  bindscope {example}".rstrip() + "\n" for example in examples)
    parser = argparse.ArgumentParser(
        prog=f"bindscope {command}".strip(),
        usage=None
        if command
        else (
            "bindscope [FILE ...] [options]\n       bindscope COMMAND ... (see"
            " bindscope COMMAND --help)"
        ),
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"{listing}examples:\n{shown}\n{_EXITS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command=command, bind=[], step=None)
    _add_own(parser, command)
    _add_loading(parser)
    return parser.parse_intermixed_args(argv[bool(command) :])


def options_of(arguments: argparse.Namespace) -> Options:
    return Options(**{field: getattr(arguments, field) for field in Options._fields})


def _add_own(parser: argparse.ArgumentParser, command: str) -> None:
    def add(users: str, *names: str, **settings: Any) -> None:
        if (command or "screen") in users.split():
            parser.add_argument(*names, **settings)

    add(
        "screen",
        "files",
        nargs="*",
        metavar="FILE",
        help=f"{_FILE}. Several are one pipeline; with none, a gallery opens",
    )
    add("layout check verify", "files", nargs="+", metavar="FILE", help=_FILE)
    add("steps legalize graph export", "files", nargs=1, metavar="FILE", help=_FILE)
    add("diff", "old", metavar="OLD", help="a module, or a saved `layout --json`")
    add("diff", "new", metavar="NEW", help="likewise")
    add(
        "serve",
        "files",
        nargs="*",
        metavar="FILE",
        help="modules and lessons that visitors may open",
    )
    add(
        "learn",
        "lesson",
        nargs="?",
        metavar="LESSON",
        help="a lesson's name or number, or a lesson file",
    )
    add("screen", "--version", action="store_true", help="print the version")
    add("screen", "--samples", action="store_true", help="list the samples")
    add("learn", "--list", action="store_true", help="list the lessons")
    add("layout steps diff verify", "--json", action="store_true", help="print JSON")
    add(
        "layout legalize graph screen",
        "--step",
        type=int,
        metavar="N",
        help="after N steps; 0 is the module as read",
    )
    add("legalize", "-o", dest="output", metavar="OUT", help="write to a file")
    add("export", "-o", dest="output", metavar="OUT.html", required=True, help="the page to write")
    add("export", "--steps", metavar="FIRST:LAST", help="only these steps")
    add("graph", "--format", choices=("text", "dot"), default="text")
    add("check", "--format", choices=("text", "json", "sarif"), default="text")
    add("check", "--strict", action="store_true", help="exit 1 on a warning too")
    add(
        "check",
        "--ignore",
        action="append",
        default=[],
        metavar="CODE",
        help="leave out findings with this code",
    )
    add("diff", "--screen", action="store_true", help="show the changes on the screen")
    add(
        "screen learn diff export serve",
        "--theme",
        help="dark, light, high-contrast, or a theme file",
    )
    add("screen learn", "--present", action="store_true", help="start in presenter mode")
    add(
        "serve",
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: %(default)s)",
    )
    add("serve", "--port", type=int, default=8000, help="(default: %(default)s)")
    users = "screen layout steps legalize graph check diff verify export"
    add(
        users,
        "--bind",
        action="append",
        default=[],
        metavar="NAME=SET:BINDING",
        help="what if a resource or a heap were bound there",
    )


def _add_loading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading a module").add_argument
    add("--triple", help="in place of the module's; for HLSL, `dxil` picks DirectX")
    add(
        "--counter-order",
        choices=(SET_BINDING, BINDING_SET),
        help="of counterhandlefrombinding's operands",
    )
    add("--drop-unused", action="store_true", help="delete unused handles first")
    add = parser.add_argument_group("compiling HLSL").add_argument
    add("--clang", metavar="PATH", help="clang 22 or later (else BINDSCOPE_CLANG, else PATH)")
    stage = (
        "such as ps_6_0 (default: by the entry's attributes, or by VS or PS in a"
        " name; else compute)"
    )
    add("-T", dest="profiles", metavar="PROFILE", action="append", default=[], help=stage)
    entry = "the entry point (default: main); several make a pipeline"
    add("-E", dest="entries", metavar="NAME", action="append", default=[], help=entry)
    add(
        "-D",
        dest="defines",
        metavar="NAME[=VALUE]",
        action="append",
        default=[],
        help="define a macro",
    )
    add(
        "-I",
        dest="includes",
        metavar="FOLDER",
        action="append",
        default=[],
        help="search for includes there",
    )
