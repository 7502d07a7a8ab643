"""What a reader gives: declarations, entry points and uses, whatever the kind of file."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .application import Application
from .compiler import Compiler
from .declaration import Declaration
from .hlsl import Hlsl, Unread
from .language import HLSL, Language
from .options import Options
from .push_constant import PushConstant
from .span import Span
from .target import Target
from .use import Selection, Use


class Entry(NamedTuple):
    """An entry point, with the live resources that it reaches."""

    name: str
    shader_type: str
    """Such as `pixel` or `compute`."""
    resources: frozenset[int]


@dataclass(frozen=True, eq=False, kw_only=True)
class Program(ABC):
    """Each reader has a subclass. Ask a program what it has, never which reader made it."""

    file: str
    """The name for messages."""
    options: Options
    hlsl: Hlsl | None = None
    """The source that it was made from, or that a sample stands for."""
    headers: Sequence[str] = ()
    warnings: str = ""
    """What a compiler had to say of it."""
    is_edited: bool = False
    application: Application | None = None
    """What binds a sample."""

    @property
    @abstractmethod
    def target(self) -> Target: ...

    @property
    @abstractmethod
    def compiler(self) -> Compiler | None:
        """Whose rules number it. None if it has its numbers already."""

    @property
    @abstractmethod
    def reader(self) -> str:
        """One word for how it was read."""

    @property
    def reading(self) -> str:
        """The same, for people."""
        return self.reader

    @property
    def is_source(self) -> bool:
        """Whether the user's file is the HLSL itself."""
        return False

    @property
    def is_approximate(self) -> bool:
        """Whether it may count a use that an optimizer would delete."""
        return False

    @property
    def is_library(self) -> bool:
        return False

    @property
    def shader_model(self) -> tuple[int, int]:
        return 6, 6

    @property
    @abstractmethod
    def declarations(self) -> Mapping[int, Declaration]: ...

    @property
    @abstractmethod
    def entries(self) -> Sequence[Entry]:
        """A program without entry points is one whole, with no name."""

    @property
    @abstractmethod
    def used(self) -> Collection[int]:
        """The resources that reach a side effect."""

    @abstractmethod
    def writes(self, resource: int) -> bool: ...

    def why_unused(self, resource: int) -> str:
        return "Nothing keeps it alive: no side effect depends on it."

    def span(self, resource: int) -> Span:
        """Where the user's files declare a resource."""
        return Span(self.file, 0)

    def line(self, resource: int) -> int:
        """That line in the main file."""
        return self.span(resource).main_line

    def statement_span(self, statement: int) -> Span | None:
        """The user's line behind a statement of the IR, if it is known."""
        return None

    @property
    def written_indices(self) -> Mapping[int, str]:
        """For a heap call or a non-uniform mark, its index as the source has it, if known."""
        return {}

    def dynamic_accesses(self, resource: int) -> list[Span]:
        """Where the source indexes an array unmarked, if the IR's statements cannot say."""
        return []

    @property
    def push_constants(self) -> Sequence[PushConstant]:
        return ()

    @property
    def root_signatures(self) -> Mapping[str, Application]:
        """Those that it brings along, by entry point. Raises `InputError`."""
        return {}

    def has_counter(self, resource: int) -> bool:
        """Whether a DirectX buffer is counted with."""
        return False

    @property
    def language(self) -> Language:
        """What its author writes."""
        return HLSL

    def uses(self, resource: int) -> Sequence[Use]:
        """What compiled code does with a resource. With IR, its `Code` says that."""
        return ()

    def selections(self, producer: "Program | None" = None) -> Sequence[Selection]:
        """Likewise, where it takes a descriptor out of an array. `producer` writes its inputs."""
        return ()

    def type_reason(self, resource: int) -> str:
        """Why a resource has its descriptor type, where no source shows it."""
        return ""

    @property
    def unread(self) -> Sequence[Unread]:
        """What may concern resources, and was not understood."""
        return self.hlsl.unread if self.hlsl else ()

    def guesses(self) -> list[str]:
        """A warning for each thing that the reader had to guess."""
        return []

    @property
    def title(self) -> str:
        return self.file

    @property
    def inputs(self) -> list[str]:
        """The files that it was read from, which no output may replace."""
        return [self.file, *self.headers]
