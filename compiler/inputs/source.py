"""What was read from a file, and the options that it is read with."""

from collections.abc import Sequence
from typing import NamedTuple

from ..bindings.resources import Resource
from ..bindings.shader import Entry
from ..errors import InputError
from .declarations import Declaration

SPIRV_MAGIC = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")
"""Little-endian and big-endian."""


class Options(NamedTuple):
    triple: str | None = None
    counter_order: str | None = None
    drop_unused: bool = False
    clang: str | None = None
    profiles: Sequence[str] = ()
    entries: Sequence[str] = ()
    """Several make a pipeline; see `each_stage`."""
    defines: Sequence[str] = ()
    includes: Sequence[str] = ()

    def each_stage(self, files: Sequence[str]) -> list[tuple[str, "Options"]]:
        """Pair the files with -E and -T: each is given once, or once for each module."""
        lists = [files, self.entries or ["main"], self.profiles or [""]]
        length = max(map(len, lists)) if files else 0
        if files and any(len(own) not in (1, length) for own in lists):
            raise InputError(files[0], "give FILE, -E and -T each once, or once for every module")
        stages = zip(*([*own] * (length // len(own or " ")) for own in lists), strict=True)
        return [(file, self._replace(entries=[e], profiles=[t])) for file, e, t in stages]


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
    compiled: Options | None = None
    """How `file` was compiled, if it is the HLSL."""
    declarations: Sequence[Declaration] = ()
    """Of the HLSL after preprocessing."""
    unoptimized: str = ""
    """The file's own text, where `ir` is an optimized copy."""
    original: str = ""
    """The file's own text, where `ir` has been edited."""
    lines: Sequence[int] = ()
    """For each line of an edited `ir`, the line that it had."""
    warnings: str = ""
    """What clang had to say."""
    included: Sequence[str] = ()
    """The headers that clang read."""

    @property
    def inputs(self) -> list[str]:
        """The files that no output may replace."""
        return [self.file, *self.included]

    @property
    def title(self) -> str:
        """The file, and the entry point where one file may be loaded for several."""
        entries = self.compiled.entries if self.compiled else ()
        return " ".join([self.file, *(f"({entry})" for entry in entries if entry != "main")])
