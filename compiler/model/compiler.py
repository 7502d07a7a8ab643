"""A compiler as one value: everything in which one compiler's rules differ from another's."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from .target import Target

if TYPE_CHECKING:
    from ..lowering.passes import Lower, Select
    from ..numbering.rules import Numbering
    from ..readers.file import InputFile, Progress
    from ..readers.hlsl.outline import Outline
    from ..readers.hlsl.writing.requests import Requests
    from ..trace import Trace
    from ..verify.verdict import Part
    from .dxc_flags import DxcFlags
    from .options import Options
    from .program import Program
    from .triple import Triple


class Backend(NamedTuple):
    """What one compiler does with resources for one target."""

    numbering: Callable[[Program], Numbering]
    lower: Lower
    """Rewrites the IR as the numbering decided."""
    select: Select | None = None
    """Adds the steps that say what the backend then emits. These steps change nothing."""


class CommandLine(NamedTuple):
    """How to read the flags that one compiler has beyond -T, -E, -D and -I."""

    split: Callable[[Sequence[str]], tuple[DxcFlags, list[str]]]
    """Returns what the compiler's flags say, and the other words. Raises `FlagError`."""
    names_an_output: Callable[[str], bool]


@dataclass(frozen=True, eq=False, kw_only=True)
class Compiler:
    """The record of one compiler.

    Its functions import their code when they are first called, so a command loads only what it
    runs.
    """

    name: str
    """The word that `--compiler` takes, and that JSON shows."""
    title: str
    """The name of the program in a sentence, such as `clang`."""
    rules_title: str
    """Whose rules the numbers follow, such as `LLVM`."""
    default_target: Target
    """The target of HLSL when no flag names one."""

    command_line: CommandLine | None
    """None if no flag of the compiler's own can move a binding."""
    predefined_macros: Callable[[Options, Triple], Mapping[str, int]]
    takes_vulkan_flags: bool
    """Whether the shifts and the other `-fvk-*` flags apply."""
    heeds_counter_binding: bool
    """Whether `[[vk::counter_binding]]` places a counter."""

    compile_hlsl: Callable[[InputFile, Options, Progress, Outline | None], Program] | None
    """Runs the real front end, if this compiler has one that emits LLVM IR."""
    request_handles: Callable[[Outline, Target], Requests]
    """Lists the handle calls that the front end makes for the declared resources."""
    numbers_from_annotations: bool
    """Whether the numbering reads the annotations of the HLSL, and not the operands of calls."""
    keeps_uncalled_functions: bool
    """Whether a function that no entry point calls still keeps its resources alive."""
    keeps_unused_heap_handles: Collection[Target]
    """The targets on which a heap gets its binding even if nothing uses what is taken from it."""

    backends: Mapping[Target, Callable[[], Backend]]
    verify: Callable[[Trace, bool], Iterator[Part]]
    """Holds a trace against the real program. The flag says whether a compiler may be run."""

    def __str__(self) -> str:
        return self.name
