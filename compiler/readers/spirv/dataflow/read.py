"""The dataflow graph of a binary."""

from collections.abc import Mapping

from ....dataflow.graph import Dataflow
from ..binary import Binary, EntryPoint
from ..constants import Constants
from ..debug.records import DebugInfo
from ..static_use import Root, StaticUse
from .builder import Builder
from .evaluator import InstructionEvaluator
from .linker import Linker
from .resources import Resources
from .stage import Stage
from .walker import Walker

_LIBRARY: list[EntryPoint | None] = [None]
"""A binary without entry points is followed as one, from each function that nothing calls."""


def read_dataflow(
    binary: Binary,
    constants: Constants,
    roots: Mapping[int, Root],
    static_use: StaticUse,
    debug: DebugInfo,
) -> Dataflow:
    """Follow the code of every entry point, expanding each call in place. Raises `InputError`."""
    builder = Builder(binary, constants, debug)
    walker, entries = Walker(builder), []
    try:
        for entry in [*binary.entry_points] or _LIBRARY:
            resources = Resources(builder, roots)
            evaluator = InstructionEvaluator(builder, resources, Stage(builder, entry))
            for function in [entry.function] if entry else _uncalled_functions(binary):
                walker.walk(function, entry.name if entry else binary.spell(function), evaluator)
            resources.add_untouched(static_use.resources(entry))
            entries.append(resources.handles)
        return Dataflow(Linker(builder).link(), entries, has_source=bool(binary.code_debug))
    except (LookupError, ValueError):
        raise binary.error("an instruction lacks an operand, or has one of a wrong kind") from None


def _uncalled_functions(binary: Binary) -> list[int]:
    return [function for function in binary.functions if not binary.calls_of(function)]
