"""Defines the arguments that several commands share, and reads their values."""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ...compiler.errors import FlagError, InputError
from ...compiler.model.application import Application
from ...compiler.paths import with_slashes
from ...compiler.readers.read import CAPTURE_SUFFIX
from ..reading_flags import options_of

if TYPE_CHECKING:
    from ...compiler.checks.ignoring import Ignore

FILE_HELP = (
    "HLSL, GLSL, Slang, LLVM IR, bitcode, SPIR-V or DXIL; - for standard input; or sample:NAME"
)
PROJECT_HELP = f"{FILE_HELP}. Or one folder, bindscope.toml, ShaderMake .cfg or .gfxr capture"
SHADERMAKE_SUFFIX = ".cfg"


def add_files(parser: ArgumentParser, how_many: int | str, help: str = FILE_HELP) -> None:
    parser.add_argument("files", nargs=how_many, metavar="FILE", help=help)


def add_build(parser: ArgumentParser) -> None:
    """Add --permute and --commands, with which a command takes all that a build compiles."""
    help = "take every combination of these values of a macro; an empty value leaves it undefined"
    parser.add_argument("--permute", action="append", default=[], metavar="NAME=A,B", help=help)
    help = "take the shaders from the dxc commands in a build log or a script; nothing is run"
    parser.add_argument("--commands", metavar="FILE", help=help)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_step(parser: ArgumentParser) -> None:
    help = "show the module after N steps; 0 is the module as read"
    parser.add_argument("--step", type=int, metavar="N", help=help)


def add_theme(parser: ArgumentParser) -> None:
    parser.add_argument("--theme", help="dark, light, high-contrast, or a theme file")


def add_present(parser: ArgumentParser) -> None:
    parser.add_argument("--present", action="store_true", help="start in presenter mode")


def add_bind(parser: ArgumentParser) -> None:
    help = "show the result as if this resource or heap were bound there"
    parser.add_argument(
        "--bind", action="append", metavar="NAME=SET:BINDING", help=help, default=[]
    )


def add_layout(parser: ArgumentParser) -> None:
    help = "what the application binds: a Vulkan layout as JSON, a root signature, or FILE:MACRO"
    parser.add_argument("--layout", metavar="FILE", help=help)


def application_of(arguments: Namespace) -> Application | None:
    """Read the Vulkan layout or root signature that `--layout` names, if the flag is given."""
    if not arguments.layout:
        return None
    from ...compiler.readers.application.read import read_application

    return read_application(arguments.layout, options_of(arguments))


def is_project(name: str) -> bool:
    """Say whether a name is a folder, a project file, a ShaderMake list or a capture."""
    suffixes = ".toml", SHADERMAKE_SUFFIX, CAPTURE_SUFFIX
    return name != "-" and (os.path.isdir(name) or name.lower().endswith(suffixes))


def is_capture(name: str) -> bool:
    return name.lower().endswith(CAPTURE_SUFFIX) and not os.path.isdir(name)


def project_of(arguments: Namespace) -> str | None:
    """Return the path of the command's project, or None if it names the files of one pipeline.

    With --permute those files make a project of several pipelines, and the first file is returned.
    """
    if commands := arguments.commands:
        if arguments.files:
            raise FlagError("--commands", "the commands name the shaders, so give no other file")
        return with_slashes(commands)
    project = next(filter(is_project, arguments.files), None)
    if project and len(arguments.files) > 1:
        raise InputError(project, "this is a whole project, so give it alone")
    if arguments.permute:
        project = project or next(iter(arguments.files), None)
    return project and with_slashes(project)


def require_input(arguments: Namespace) -> None:
    if not (arguments.files or arguments.commands):
        raise FlagError("FILE", "name a shader or a project, or give --commands")


def ignores_of(arguments: Namespace) -> list["Ignore"]:
    from ...compiler.checks.ignoring import parse_ignore

    try:
        return [parse_ignore(spelled) for text in arguments.ignore for spelled in text.split(",")]
    except ValueError as error:
        raise FlagError("--ignore", str(error)) from None
