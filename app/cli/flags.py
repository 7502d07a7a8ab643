"""The arguments that several commands share."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import TYPE_CHECKING

from ...compiler.compilers.clang.record import CLANG
from ...compiler.compilers.options import default_compiler, prefers_directx
from ...compiler.compilers.table import COMPILERS
from ...compiler.errors import FlagError, InputError
from ...compiler.model.application import Application
from ...compiler.model.compiler import Compiler
from ...compiler.model.options import CounterOrder, Options
from ...compiler.paths import with_slashes

if TYPE_CHECKING:
    from ...compiler.checks.ignoring import Ignore

FILE_HELP = "LLVM IR, bitcode, HLSL or SPIR-V; - for standard input; or sample:NAME"
PROJECT_HELP = f"{FILE_HELP}. Or one folder, or one bindscope.toml"
_DXC_HELP = (
    "A command line of dxc can be pasted: -spirv, -fvk-t-shift 10 0, -HV 2021, -Fo and so on.\n"
    "-spirv, -fvk-* and a leading `dxc` choose DXC's rules. No file is written."
)


def add_files(parser: ArgumentParser, how_many: int | str, help: str = FILE_HELP) -> None:
    parser.add_argument("files", nargs=how_many, metavar="FILE", help=help)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_step(parser: ArgumentParser) -> None:
    help = "after N steps; 0 is the module as read"
    parser.add_argument("--step", type=int, metavar="N", help=help)


def add_theme(parser: ArgumentParser) -> None:
    parser.add_argument("--theme", help="dark, light, high-contrast, or a theme file")


def add_present(parser: ArgumentParser) -> None:
    parser.add_argument("--present", action="store_true", help="start in presenter mode")


def add_bind(parser: ArgumentParser) -> None:
    help = "what if a resource or a heap were bound there"
    parser.add_argument(
        "--bind", action="append", metavar="NAME=SET:BINDING", help=help, default=[]
    )


def add_layout(parser: ArgumentParser) -> None:
    help = "what the application binds: a Vulkan layout as JSON, a root signature, or FILE:MACRO"
    parser.add_argument("--layout", metavar="FILE", help=help)


def application_of(arguments: Namespace) -> Application | None:
    if not getattr(arguments, "layout", None):
        return None
    from ...compiler.readers.application.read import read_application

    return read_application(arguments.layout, options_of(arguments))


def add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a module").add_argument
    add("--triple", help="in place of the module's; for HLSL, `dxil` picks DirectX")
    orders = [order.value for order in CounterOrder]
    add("--counter-order", choices=orders, help="of counterhandlefrombinding's operands")
    add("--drop-unused", action="store_true", help="delete unused handles first")
    add = parser.add_argument_group("reading HLSL", _DXC_HELP).add_argument
    repeated = partial(add, action="append", default=[])
    compiler = "whose rules number the resources (default: clang); in diff, one for each side"
    repeated("--compiler", dest="compilers", choices=COMPILERS, help=compiler)
    add("--outline", action="store_true", help="never run clang: the same result on every machine")
    add("--clang", metavar="PATH", help="clang 22 or later (else BINDSCOPE_CLANG, else PATH)")
    checker = "a real dxc to check against (else BINDSCOPE_DXC, else PATH)"
    add("--dxc", dest="dxc_path", metavar="PATH", help=checker)
    profile = "such as ps_6_0 (default: as the entry point or the file's name suggests)"
    repeated("-T", dest="profiles", metavar="PROFILE", help=profile)
    entry = "the entry point (default: main); several make a pipeline"
    repeated("-E", dest="entries", metavar="NAME", help=entry)
    repeated("-D", dest="defines", metavar="NAME[=VALUE]", help="define a macro")
    repeated("-I", dest="includes", metavar="FOLDER", help="search for includes there")


def is_project(name: str) -> bool:
    return name != "-" and (os.path.isdir(name) or name.lower().endswith(".toml"))


def project_of(arguments: Namespace) -> str | None:
    """The folder or the project file, if that is what was given in place of files."""
    project = next(filter(is_project, arguments.files), None)
    if project and len(arguments.files) > 1:
        raise InputError(project, "this is a whole project, so give it alone")
    return project and with_slashes(project)


def ignores_of(arguments: Namespace) -> list["Ignore"]:
    from ...compiler.checks.ignoring import parse_ignore

    try:
        return [parse_ignore(own) for text in arguments.ignore for own in text.split(",")]
    except ValueError as error:
        raise FlagError("--ignore", str(error)) from None


def options_of(arguments: Namespace) -> Options:
    """Those of the first stage, which also serve for a file that is opened later."""
    compilers = _compilers(arguments)
    return Options(
        CLANG,
        triple=arguments.triple,
        counter_order=arguments.counter_order,
        drop_unused=arguments.drop_unused,
        clang=arguments.clang,
        profile=next(iter(arguments.profiles), None),
        entry=next(iter(arguments.entries), None),
        defines=arguments.defines,
        includes=arguments.includes,
        compiler=compilers[0],
        outline=arguments.outline,
        prefers_directx=prefers_directx(compilers, arguments.dxc),
        dxc=arguments.dxc,
        dxc_path=arguments.dxc_path,
    )


def _compilers(arguments: Namespace) -> list[Compiler | None]:
    default = default_compiler(arguments.dxc, arguments.triple)
    return [COMPILERS[name] for name in arguments.compilers] or [default]


def stages_of(arguments: Namespace, files: Sequence[str]) -> list[tuple[str, Options]]:
    """Pair the files with -E, -T and --compiler: each is given once, or once for every stage."""
    if not files:
        return []
    entries, profiles = arguments.entries or [None], arguments.profiles or [None]
    columns = files, entries, profiles, _compilers(arguments)
    length = max(map(len, columns))
    if any(len(own) not in (1, length) for own in columns):
        raise InputError(
            files[0], "give FILE, -E, -T and --compiler each once, or once for every module"
        )
    options = options_of(arguments)
    stages = islice(zip(*map(cycle, columns), strict=False), length)
    return [
        (file, options._replace(entry=entry, profile=profile, compiler=compiler))
        for file, entry, profile, compiler in stages
    ]
