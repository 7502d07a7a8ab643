"""The arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice

from ...compiler.errors import InputError
from ...compiler.model.options import CounterOrder, Options

FILE_HELP = "LLVM IR, bitcode, HLSL or SPIR-V; - for standard input; or sample:NAME"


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


def add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a module").add_argument
    add("--triple", help="in place of the module's; for HLSL, `dxil` picks DirectX")
    orders = [order.value for order in CounterOrder]
    add("--counter-order", choices=orders, help="of counterhandlefrombinding's operands")
    add("--drop-unused", action="store_true", help="delete unused handles first")
    add = parser.add_argument_group("compiling HLSL").add_argument
    add("--clang", metavar="PATH", help="clang 22 or later (else BINDSCOPE_CLANG, else PATH)")
    repeated = partial(add, action="append", default=[])
    profile = "such as ps_6_0 (default: as the entry point or the file's name suggests)"
    repeated("-T", dest="profiles", metavar="PROFILE", help=profile)
    entry = "the entry point (default: main); several make a pipeline"
    repeated("-E", dest="entries", metavar="NAME", help=entry)
    repeated("-D", dest="defines", metavar="NAME[=VALUE]", help="define a macro")
    repeated("-I", dest="includes", metavar="FOLDER", help="search for includes there")


def options_of(arguments: Namespace) -> Options:
    """Those of the first stage, which also serve for a file that is opened later."""
    return Options(
        triple=arguments.triple,
        counter_order=arguments.counter_order,
        drop_unused=arguments.drop_unused,
        clang=arguments.clang,
        profile=next(iter(arguments.profiles), None),
        entry=next(iter(arguments.entries), None),
        defines=arguments.defines,
        includes=arguments.includes,
    )


def stages_of(arguments: Namespace, files: Sequence[str]) -> list[tuple[str, Options]]:
    """Pair the files with -E and -T: each is given once, or once for every stage."""
    if not files:
        return []
    entries, profiles = arguments.entries or [None], arguments.profiles or [None]
    length = max(len(files), len(entries), len(profiles))
    if any(len(own) not in (1, length) for own in (files, entries, profiles)):
        raise InputError(files[0], "give FILE, -E and -T each once, or once for every module")
    options = options_of(arguments)
    stages = islice(zip(cycle(files), cycle(entries), cycle(profiles)), length)
    return [(file, options._replace(entry=e, profile=t)) for file, e, t in stages]
