"""What a reader gives: declarations, entry points and code, whatever the kind of file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from .application import Application
from .compiler import Compiler
from .declaration import Declaration
from .hlsl import Hlsl, Unread
from .language import HLSL, Language
from .options import Options
from .push_constant import PushConstant
from .span import Span
from .target import Target
from .word import Word

if TYPE_CHECKING:
    from ..dataflow.graph import Dataflow
    from ..readers.llvm.program import ProgramIr


class Reader(Word):
    """How a program was read."""

    IR = "ir"
    OUTLINE = "outline"
    CLANG = "clang"
    BINARY = "binary"
    GLSL = "glsl"
    SLANG = "slang"


class Entry(NamedTuple):
    """An entry point, with the live resources that it reaches."""

    name: str
    shader_type: str
    """Such as `pixel` or `compute`."""
    resources: frozenset[int]


class Usage(NamedTuple):
    """The entry points of a program, and the resources and push constants that its code uses.

    A program without an entry point is treated as having one, with no name.
    """

    entries: Sequence[Entry]
    used: Collection[int]
    """The resources that reach a side effect."""
    push_constants: Sequence[PushConstant] = ()


def usage_of(entries: Sequence[Entry], push_constants: Sequence[PushConstant] = ()) -> Usage:
    """Return the usage of a program in which only what an entry point reaches counts as used."""
    return Usage(entries, {id for entry in entries for id in entry.resources}, push_constants)


@dataclass(frozen=True, eq=False, kw_only=True)
class Program:
    """One shader module as a reader has read it, whatever its format.

    Ask a program what it has, and never which reader made it. Facts that are slow to work out are
    stored as functions that remember their results, so that a copy of the program with other
    options or declarations shares the work.
    """

    file: str
    """The name of the file, as messages show it."""
    options: Options
    target: Target
    compiler: Compiler | None
    """Whose rules number the program. This is None if it has its numbers already."""
    reader: Reader
    reading: str
    """How the program was read, in a word or two for people."""
    declarations: Mapping[int, Declaration]
    find_usage: Callable[[], Usage]

    ir: ProgramIr | None = None
    read_dataflow: Callable[[], Dataflow] | None = None
    """Builds the graph of the user's file. A DXIL container has none."""
    read_source_dataflow: Callable[[], Dataflow] | None = None
    """For a sample, whose file is IR, builds the graph of the HLSL that the IR stands for."""
    read_root_signatures: Callable[[], Mapping[str, Application]] = dict

    shader_model: tuple[int, int] = (6, 6)
    is_library: bool = False
    language: Language = HLSL
    """The language of the source, in which fixes are worded."""
    hlsl: Hlsl | None = None
    """The HLSL that the program was made from, or that a sample stands for."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of each source file that a span may name, the main file first."""
    headers: Sequence[str] = ()
    application: Application | None = None
    """The layout or root signature that comes with a sample or a captured shader."""

    warnings: str = ""
    """The warnings of the compiler that was run on the source."""
    notes: Sequence[str] = ()
    """A message for each thing that the reader had to guess."""
    unread: Sequence[Unread] = ()
    """The parts of the input that may concern resources, and were not understood."""
    is_edited: bool = False
    """Whether a what-if has changed the program."""

    @property
    def entries(self) -> Sequence[Entry]:
        return self.find_usage().entries

    @property
    def used(self) -> Collection[int]:
        return self.find_usage().used

    @property
    def push_constants(self) -> Sequence[PushConstant]:
        return self.find_usage().push_constants

    @property
    def dataflow(self) -> Dataflow | None:
        return self.read_dataflow() if self.read_dataflow else None

    @property
    def root_signatures(self) -> Mapping[str, Application]:
        """The root signatures that the program embeds, by entry point. Raises `InputError`."""
        return self.read_root_signatures()

    @property
    def is_source(self) -> bool:
        """Whether the user's file is the HLSL itself."""
        return self.reader in (Reader.OUTLINE, Reader.CLANG)

    @property
    def is_compiled_source(self) -> bool:
        """Whether the user's file is GLSL or Slang, which its own compiler has made a binary of."""
        return self.reader in (Reader.GLSL, Reader.SLANG)

    @property
    def can_be_patched(self) -> bool:
        return self.is_source or self.is_compiled_source

    @property
    def is_approximate(self) -> bool:
        """Whether the program may count a use that an optimizer would delete."""
        return self.reader == Reader.OUTLINE

    @property
    def title(self) -> str:
        if self.ir and self.ir.part:
            return f"{self.file} ({self.ir.part})"
        entry = self.options.entry
        if self.can_be_patched and entry not in (None, "main"):
            return f"{self.file} ({entry})"
        return self.file

    @property
    def inputs(self) -> list[str]:
        """The files that the program was read from, which no output may replace."""
        return [self.file, *self.headers]

    def span(self, resource: int) -> Span:
        """Return where the user's files declare a resource, or first take it from a heap."""
        declaration = self.declarations[resource]
        first_lookup = declaration.find_first_lookup and declaration.find_first_lookup()
        return first_lookup or declaration.span or Span(self.file, 0)

    def statement_span(self, statement: int) -> Span | None:
        """Return where the user's files have a statement of the IR, or a node of the graph."""
        if self.ir and not self.is_source:
            return self.ir.span(statement)
        node = graph.node(statement) if (graph := self.dataflow) else None
        return node.span if node else None
