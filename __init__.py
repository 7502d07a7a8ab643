"""Step through how LLVM or DXC binds a shader's resources.

What this file exports is the public API; docs/python.md describes it.
"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bindscope.compiler.checks.finding import Finding
    from bindscope.compiler.diff.layouts import Difference, diff
    from bindscope.compiler.errors import InputError
    from bindscope.compiler.model.resource import Resource
    from bindscope.compiler.model.step import Step
    from bindscope.compiler.trace import Trace

__all__ = [
    "Difference",
    "Finding",
    "InputError",
    "Resource",
    "Step",
    "Trace",
    "check",
    "diff",
    "legalize",
    "load",
]


def load(
    path: str | os.PathLike[str],
    *,
    triple: str | None = None,
    counter_order: str | None = None,
    drop_unused: bool = False,
    compiler: str | None = None,
    flags: Sequence[str] = (),
) -> "Trace":
    """Read a file of LLVM IR, bitcode, HLSL or SPIR-V, and run the passes. Raises `InputError`.

    For HLSL, `compiler` is "clang" or "dxc", and `flags` are the words of a dxc command line.
    """
    from bindscope.compiler.compilers.clang.record import CLANG
    from bindscope.compiler.compilers.options import with_flags
    from bindscope.compiler.compilers.table import COMPILERS
    from bindscope.compiler.model.options import Options
    from bindscope.compiler.readers.file import read_file
    from bindscope.compiler.readers.read import read_program
    from bindscope.compiler.tracing import trace_program

    if compiler not in (None, *COMPILERS):
        raise ValueError(f"compiler is 'clang' or 'dxc', not {compiler!r}")
    if not isinstance(flags, list | tuple) or not all(isinstance(word, str) for word in flags):
        raise ValueError(f"flags is a list of strings such as ['-T', 'ps_6_0'], not {flags!r}")
    chosen = COMPILERS[compiler] if compiler else None
    options = with_flags(Options(CLANG, triple, counter_order, drop_unused, compiler=chosen), flags)
    return trace_program(read_program(read_file(os.fspath(path)), options))


def legalize(
    text: str,
    *,
    triple: str | None = None,
    counter_order: str | None = None,
    drop_unused: bool = False,
) -> "Trace":
    """Run the passes on the text of a module. Raises `InputError`."""
    from bindscope.compiler.compilers.clang.record import CLANG
    from bindscope.compiler.model.options import Options
    from bindscope.compiler.readers.llvm.read import read_ir_text
    from bindscope.compiler.tracing import trace_program

    options = Options(CLANG, triple, counter_order, drop_unused)
    return trace_program(read_ir_text(text, "<string>", options))


def check(*traces: "Trace", layout: str | os.PathLike[str] | None = None) -> "list[Finding]":
    """The findings of one module, or of several as a pipeline; the gravest first.

    `layout` is the file of a Vulkan layout or a root signature. Raises `InputError`.
    """
    from bindscope.compiler.fixes import review
    from bindscope.compiler.pipeline import Pipeline
    from bindscope.compiler.readers.application.read import read_application

    if layout is None:
        return review.check(Pipeline(traces))
    if not traces:
        raise ValueError("a layout is checked against at least one trace")
    application = read_application(os.fspath(layout), traces[0].program.options)
    return review.check(Pipeline(traces, application))


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Import a name on first use. Every command imports this file, so it must load nothing."""
        match name:
            case "Difference" | "diff":
                from bindscope.compiler.diff import layouts as module
            case "Finding":
                from bindscope.compiler.checks import finding as module
            case "InputError":
                from bindscope.compiler import errors as module
            case "Resource":
                from bindscope.compiler.model import resource as module
            case "Step":
                from bindscope.compiler.model import step as module
            case "Trace":
                from bindscope.compiler import trace as module
            case _:
                raise AttributeError(f"module 'bindscope' has no attribute '{name}'")
        return getattr(module, name)
