"""Finds the subcommand of `bindscope`, runs it, and turns its failures into exit statuses."""

import argparse
import glob
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

from ...compiler.compilers.options import split_flags
from ...compiler.errors import InputError
from ...compiler.paths import with_slashes
from ..reading_flags import add_reading_flags
from .output import complain, help_width, use_utf8_for_messages, write
from .signals import on_termination

COMMANDS = {
    "layout": "print the descriptor sets or registers",
    "steps": "print every step, with its reason and its edits",
    "legalize": "print the rewritten IR",
    "graph": "draw the def-use graph around the handles",
    "check": "report collisions and other findings",
    "capture": "record a Vulkan application, and check its layouts and binds",
    "diff": "say what moved between two layouts, and why",
    "emit": "write the layout or root signature that suits all the stages",
    "verify": "have the real compilers check the module and our numbers",
    "learn": "take the course, or one lesson",
    "export": "write a page that steps without bindscope",
    "serve": "serve the screen to browsers",
}
"""Each command is a module of commands/. If no command is named, commands/explore.py runs."""

_OPERAND = "\0"
"""This prefix marks a word as a file name. No real argument can contain it."""
_SUMMARY = "step through how LLVM or DXC binds a shader's resources, and see why"
_USAGE = (
    "bindscope [FILE ...] [options]\n       bindscope COMMAND ... (see bindscope COMMAND --help)"
)
_EXITS = """exit status:
  0  fine
  1  an error finding, a difference, a disagreement, or a pass that could not finish
  2  a wrong call, unreadable input, or an output that cannot be written"""


class Command(Protocol):
    """What each module of commands/ provides."""

    @property
    def EXAMPLES(self) -> Sequence[str]: ...

    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def run(self, arguments: Namespace) -> int: ...


class _CommandParser(ArgumentParser):
    def print_help(self, file: object = None) -> None:
        """Print the help ourselves, because argparse ignores an output that cannot be written."""
        write(self.format_help())


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    use_utf8_for_messages()
    try:
        with on_termination():
            command, arguments = parse(sys.argv[1:] if argv is None else argv)
            return command.run(arguments)
    except InputError as error:
        complain(str(error), error.detail)
        return 2
    except KeyboardInterrupt:
        return 130


def command_module(name: str) -> Command:
    """Import and return the module of one command.

    The other commands are not imported, because imports are most of a small command's time.
    """
    match name:
        case "layout":
            from .commands import layout

            return layout
        case "steps":
            from .commands import steps

            return steps
        case "legalize":
            from .commands import legalize

            return legalize
        case "graph":
            from .commands import graph

            return graph
        case "check":
            from .commands import check

            return check
        case "capture":
            from .commands import capture

            return capture
        case "diff":
            from .commands import diff

            return diff
        case "emit":
            from .commands import emit

            return emit
        case "verify":
            from .commands import verify

            return verify
        case "learn":
            from .commands import learn

            return learn
        case "export":
            from .commands import export

            return export
        case "serve":
            from .commands import serve

            return serve
        case _:
            from .commands import explore

            return explore


def parse(argv: Sequence[str]) -> tuple[Command, Namespace]:
    """Parse a command line. If the first word is not a command, the screen is meant."""
    name = argv[0] if argv and argv[0] in COMMANDS else ""
    command = command_module(name)
    words = _disguised(argv[1:] if name else argv, operands_are_files=name != "capture")
    dxc, others = split_flags(words)
    parser = _parser(name, command)
    arguments, extra = parser.parse_known_intermixed_args(others)
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(_undisguised(extra))}")
    values = {key: _undisguised(value) for key, value in vars(arguments).items()}
    return command, Namespace(**values, dxc=dxc)


def _parser(name: str, command: Command) -> ArgumentParser:
    summary = COMMANDS.get(name, _SUMMARY)
    examples = "".join(f"  bindscope {example}".rstrip() + "\n" for example in command.EXAMPLES)
    epilog = f"examples:\n{examples}\n{_EXITS}"
    if not name:
        listing = "".join(f"  {word:<10}{purpose}\n" for word, purpose in COMMANDS.items())
        epilog = f"commands:\n{listing}\n{epilog}"
    parser = _CommandParser(
        prog=f"bindscope {name}".strip(),
        usage=None if name else _USAGE,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=epilog,
        # Without a width, argparse imports shutil and its compressors to find one.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=help_width()),
        allow_abbrev=False,
    )
    # Shared code reads these values even for a command that lacks their flags.
    parser.set_defaults(bind=[], ignore=[], permute=[], commands=None, step=None)
    parser.set_defaults(layout=None, present=False, needs_ir=True)
    command.add_arguments(parser)
    add_reading_flags(parser)
    return parser


def _disguised(words: Sequence[str], operands_are_files: bool) -> list[str]:
    """Mark the words that must be files, so that argparse cannot take them for flags.

    These are the files that a wildcard matches and the words after `--`. Intermixed parsing would
    otherwise forget the `--`. Where those words are another program's, no wildcard is expanded.
    """
    end = words.index("--") if "--" in words else len(words)
    disguised = []
    for word in words[:end]:
        disguised += [_OPERAND + file for file in _wildcard_matches(word)] or [word]
    return disguised + [
        _OPERAND + operand
        for word in words[end + 1 :]
        for operand in (operands_are_files and _wildcard_matches(word)) or [word]
    ]


def _undisguised(value: Any) -> Any:
    """Remove the marks that `_disguised` added."""
    if isinstance(value, list):
        return list(map(_undisguised, value))
    return value.removeprefix(_OPERAND) if isinstance(value, str) else value


def _wildcard_matches(word: str) -> list[str]:
    """Expand a pattern such as `*.spv`, which cmd.exe and PowerShell leave to the program.

    A word that is not a pattern has no matches. Brackets stand for themselves, as on Windows.
    """
    if word.startswith("-") or not {"*", "?"}.intersection(word) or os.path.lexists(word):
        return []
    paths = map(with_slashes, glob.glob(word.replace("[", "[[]")))
    return sorted(paths, key=lambda path: path.split("/"))
