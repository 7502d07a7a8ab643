"""The `bindscope` command: finds the subcommand, runs it, and turns failures into exit codes."""

import argparse
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from ...compiler.compilers.dxc.command_line import split_dxc_flags
from ...compiler.errors import InputError
from .flags import add_reading_flags
from .output import complain, use_utf8_for_messages, write
from .signals import on_termination
from .wildcards import matches

COMMANDS = {
    "layout": "print the descriptor sets or registers",
    "steps": "print every step, with its reason and its edits",
    "legalize": "print the rewritten IR",
    "graph": "draw the def-use graph around the handles",
    "check": "report collisions and other findings",
    "diff": "say what moved between two layouts, and why",
    "emit": "write the layout or root signature that suits all the stages",
    "verify": "have the real compilers check the module and our numbers",
    "learn": "take the course, or one lesson",
    "export": "write a page that steps without bindscope",
    "serve": "serve the screen to browsers",
}
"""Each is a file of commands/. Without one, commands/explore.py runs."""

_OPERAND = "\0"
"""No real argument has this in it."""
_SUMMARY = "step through how LLVM or DXC binds a shader's resources, and see why"
_USAGE = (
    "bindscope [FILE ...] [options]\n       bindscope COMMAND ... (see bindscope COMMAND --help)"
)
_EXITS = """exit status:
  0  fine
  1  an error finding, a difference, a disagreement, or a pass that could not finish
  2  a wrong call, unreadable input, or an output that cannot be written"""


class _Parser(ArgumentParser):
    def print_help(self, file: object = None) -> None:
        """argparse would pass over an output that fails."""
        write(self.format_help())


def main(argv: Sequence[str] | None = None) -> int:
    use_utf8_for_messages()
    try:
        with on_termination():
            command, arguments = parse(sys.argv[1:] if argv is None else argv)
            return int(command.run(arguments))
    except InputError as error:
        complain(str(error), error.detail)
        return 2
    except KeyboardInterrupt:
        return 130


def command_module(name: str) -> ModuleType:
    return import_module(f"{__package__}.commands.{name or 'explore'}")


def parse(argv: Sequence[str]) -> tuple[ModuleType, Namespace]:
    """The first word is a command, or else the screen is meant."""
    name = argv[0] if argv and argv[0] in COMMANDS else ""
    command, summary = command_module(name), COMMANDS.get(name, _SUMMARY)
    examples = "".join(f"  bindscope {example}".rstrip() + "\n" for example in command.EXAMPLES)
    epilog = f"examples:\n{examples}\n{_EXITS}"
    if not name:
        listing = "".join(f"  {own:<10}{does}\n" for own, does in COMMANDS.items())
        epilog = f"commands:\n{listing}\n{epilog}"
    parser = _Parser(
        prog=f"bindscope {name}".strip(),
        usage=None if name else _USAGE,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    dxc, others = split_dxc_flags(_disguised(argv[1:] if name else argv))
    parser.set_defaults(bind=[], ignore=[], step=None, dxc=dxc)
    command.add_arguments(parser)
    add_reading_flags(parser)
    arguments, extra = parser.parse_known_intermixed_args(others)
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(_undisguised(extra))}")
    return command, Namespace(**{key: _undisguised(own) for key, own in vars(arguments).items()})


def _disguised(words: Sequence[str]) -> list[str]:
    """Keeps files from looking like flags: those that a wildcard matches, and those after `--`.

    Intermixed parsing would forget the `--`.
    """
    end = words.index("--") if "--" in words else len(words)
    disguised = []
    for word in words[:end]:
        disguised += [_OPERAND + file for file in matches(word)] or [word]
    return disguised + [
        _OPERAND + own for word in words[end + 1 :] for own in matches(word) or [word]
    ]


def _undisguised(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_undisguised, value))
    return value.removeprefix(_OPERAND) if isinstance(value, str) else value
