"""Has the user's own build of llc compile a module."""

from .process import Failed, run_backend
from .programs import find_program


def run_llc(named: str, ir: str, triple: str) -> bytes:
    """Return the listing that llc makes of a module. Raise `Failed` if it cannot."""
    if (llc := find_program(named)) is None:
        raise Failed(f"was not found at '{named}'")
    return run_backend([llc, "-O0", f"-mtriple={triple}", "-filetype=asm", "-o", "-", "-"], ir)
