"""The table of compilers. To add a compiler, write its record and list it here."""

from ..model.compiler import Compiler
from .clang.record import CLANG
from .dxc.record import DXC

COMPILERS = {compiler.name: compiler for compiler in (CLANG, DXC)}


def next_compiler(current: Compiler | None) -> Compiler:
    """Return the compiler after `current` in the table. After the last comes the first."""
    compilers = list(COMPILERS.values())
    return compilers[(compilers.index(current) + 1) % len(compilers) if current else 0]
