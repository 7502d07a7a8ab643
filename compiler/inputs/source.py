"""What was read from a file, and the options that it is read with."""

from collections.abc import Sequence
from typing import NamedTuple

from ..bindings.resources import Resource
from ..bindings.shader import Entry

SPIRV_MAGIC = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")
"""Little-endian and big-endian."""


class Options(NamedTuple):
    triple: str | None = None
    counter_order: str | None = None
    drop_unused: bool = False
    clang: str | None = None
    profile: str | None = None
    entry: str = "main"
    defines: Sequence[str] = ()
    includes: Sequence[str] = ()


class Reflection(NamedTuple):
    """The resources of a SPIR-V binary."""

    resources: list[Resource]
    entries: list[Entry]
    written: frozenset[int]


class Source(NamedTuple):
    file: str
    """The name for messages."""
    ir: str = ""
    """The text that the passes run on; empty for a binary."""
    reflection: Reflection | None = None
    hlsl: str = ""
    """The HLSL that the IR was compiled from, or that a sample stands for."""
    compiled: bool = False
    """Whether `file` is the HLSL."""
    unoptimized: str = ""
    """The file's own text, where `ir` is an optimized copy."""
    original: str = ""
    """The file's own text, where `ir` has been edited."""
    lines: Sequence[int] = ()
    """For each line of an edited `ir`, the line that it had."""
    warnings: str = ""
    """What clang had to say."""
