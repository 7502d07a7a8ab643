"""Defines the flags that say how to read a shader, on the command line or in a project file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice

from ..compiler.compilers.clang.record import CLANG
from ..compiler.compilers.options import default_compiler, prefers_directx, split_flags
from ..compiler.compilers.table import COMPILERS
from ..compiler.errors import InputError
from ..compiler.model.compiler import Compiler
from ..compiler.model.options import CounterOrder, Options

_DXC_HELP = (
    "A command line of dxc can be pasted: -spirv, -fvk-t-shift 10 0, -HV 2021, -Fo and so on.\n"
    "-spirv, -fvk-* and a leading `dxc` choose DXC's rules. No file is written."
)

_LAST_ONE_WINS = (
    "triple",
    "counter_order",
    "drop_unused",
    "outline",
    "profiles",
    "entries",
    "parts",
    "compilers",
)


def add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading a module").add_argument
    add("--triple", help="replace the module's triple; for HLSL, `dxil` picks DirectX")
    orders = [order.value for order in CounterOrder]
    add("--counter-order", choices=orders, help="how counterhandlefrombinding orders its operands")
    add("--llc", metavar="PATH", help="your own build of LLVM's llc, to check against")
    part = "which module of a split-file test or a -print-after-all dump, by name or number"
    add("--part", dest="parts", action="append", default=[], metavar="NAME", help=part)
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
    shared = "-D, -I, -T and -E apply too."
    add = parser.add_argument_group("reading GLSL and Slang", shared).add_argument
    where = "(else BINDSCOPE_{}, PATH, or the Vulkan SDK)"
    add("--glslang", metavar="PATH", help=f"glslang or glslc {where.format('GLSLANG')}")
    add("--slangc", metavar="PATH", help=f"slangc {where.format('SLANGC')}")


def options_of(arguments: Namespace) -> Options:
    """Return the options of the first stage. A file that is opened later is read with them too."""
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
        needs_ir=arguments.needs_ir,
        prefers_directx=prefers_directx(compilers, arguments.dxc),
        dxc=arguments.dxc,
        dxc_path=arguments.dxc_path,
        glslang=arguments.glslang,
        slangc=arguments.slangc,
        llc=arguments.llc,
        part=next(iter(arguments.parts), None),
    )


def _compilers(arguments: Namespace) -> list[Compiler | None]:
    default = default_compiler(arguments.dxc, arguments.triple)
    return [COMPILERS[name] for name in arguments.compilers] or [default]


def stages_of(arguments: Namespace, files: Sequence[str]) -> list[tuple[str, Options]]:
    """Pair the files with -E, -T, --compiler and --part, each given once or once for each stage."""
    if not files:
        return []
    entries, profiles = arguments.entries or [None], arguments.profiles or [None]
    columns = files, entries, profiles, _compilers(arguments), arguments.parts or [None]
    length = max(map(len, columns))
    if any(len(column) not in (1, length) for column in columns):
        raise InputError(
            files[0], "give FILE, -E, -T, --compiler and --part each once, or once for every module"
        )
    options = options_of(arguments)
    stages = zip(*(islice(cycle(column), length) for column in columns), strict=True)
    return [
        (file, options._replace(entry=entry, profile=profile, compiler=compiler, part=part))
        for file, entry, profile, compiler, part in stages
    ]


def merge_flags(layers: Sequence[Namespace]) -> Namespace:
    """Combine sets of flags. Where two sets disagree, the later set wins."""
    merged = Namespace(**vars(layers[-1]))
    for key in _LAST_ONE_WINS:
        given = (getattr(layer, key) for layer in reversed(layers))
        setattr(merged, key, next(filter(None, given), getattr(merged, key)))
    merged.defines = [define for layer in layers for define in layer.defines]
    merged.includes = [folder for layer in reversed(layers) for folder in layer.includes]
    dxc, _ = split_flags([word for layer in layers for word in layer.dxc.words])
    merged.dxc = dxc._replace(
        choose_dxc=any(layer.dxc.choose_dxc for layer in layers),
        is_pasted=any(layer.dxc.is_pasted for layer in layers),
    )
    return merged
