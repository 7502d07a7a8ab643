"""Reads a shader in several permutations, and does not read again what no macro can change."""

import copy
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...compiler.model.application import Application
from ...compiler.model.options import Options
from ...compiler.model.permutation import Permutation, macros_of, spell_difference, with_permutation
from ...compiler.model.program import Program, Reader
from ...compiler.prose import listed
from ...compiler.trace import Trace
from ..inputs import open_names

_MOST_TESTS = 3
"""An explanation quotes this many of the directives that test a macro."""


class Permutations(NamedTuple):
    """The permutations in which a build compiles one pipeline, and which of them is open."""

    all: Sequence[Permutation] = ((),)
    position: int = 0

    @property
    def current(self) -> Permutation:
        return self.all[self.position]

    def later(self) -> Iterator["Permutations"]:
        """Yield each of the other permutations in turn. After the last comes the first."""
        for distance in range(1, len(self.all)):
            yield self._replace(position=(self.position + distance) % len(self.all))


def may_consult(program: Program, macro: str) -> bool:
    """Say whether another value of a macro could change what was read."""
    if program.reader in (Reader.IR, Reader.BINARY):
        return False
    if program.reader != Reader.OUTLINE or program.hlsl is None:
        return True  # Another program has preprocessed the file.
    # The macro that -rootsig-define names is only expanded when the checks ask for it.
    is_expanded_later = bool(program.options.dxc.signature_macro)
    return is_expanded_later or program.hlsl.consults_macro(macro.partition("(")[0])


def reused(trace: Trace, options: Options) -> Trace | None:
    """Return the trace with other options, if they differ only in macros that it never consults."""
    old = trace.program.options
    changed = {name for name, _ in macros_of(old).items() ^ macros_of(options).items()}
    if old._replace(defines=()) != options._replace(defines=()) or any(
        may_consult(trace.program, name) for name in changed
    ):
        return None
    twin = copy.copy(trace)
    twin.program = replace(trace.program, options=options)
    return twin


def in_permutation(trace: Trace, permutation: Permutation) -> Trace:
    """Return a stage's trace under another permutation's macros. Raises `InputError`."""
    options = with_permutation(trace.program.options, permutation)
    return reused(trace, options) or open_names([trace.file], options)[0]


def application_for(application: Application | None, first_stage: Trace) -> Application | None:
    """Read a layout file again, since the macros of the first stage apply to a root signature."""
    if application is None:
        return None
    from ...compiler.readers.application.read import read_application

    return read_application(application.name, first_stage.program.options)


class TraceCache:
    """Remembers what was read for the permutations of one pipeline."""

    def __init__(self) -> None:
        self._readings: dict[str, list[Sequence[Trace]]] = {}

    def traces(
        self, file: str, options: Options, read: Callable[[], Sequence[Trace]]
    ) -> Sequence[Trace]:
        """Return an earlier reading of the file that still holds, or else call `read`."""
        readings = self._readings.setdefault(file, [])
        for reading in reversed(readings):
            twins = [twin for trace in reading if (twin := reused(trace, options))]
            if len(twins) == len(reading):
                return twins
        readings.append(read())
        return readings[-1]


def explain_step(old: Permutation, new: Permutation, traces: Sequence[Trace]) -> list[str]:
    """Say which macros have changed, and quote the directives through which each takes effect."""
    sentences = [f"{spell_difference(old, new)}."]
    for macro in (setting[0] for setting in new if setting not in old):
        programs = [trace.program for trace in traces if may_consult(trace.program, macro)]
        if not programs:
            sentences.append(f"No stage consults {macro}, so its value changes nothing.")
        elif tests := list(dict.fromkeys(_tests_of(macro, programs))):
            sentences.append(f"{macro} is tested by {listed(tests, _MOST_TESTS)}.")
    return sentences


def _tests_of(macro: str, programs: Sequence[Program]) -> Iterator[str]:
    directive = re.compile(rf"^[ \t]*(#[ \t]*(?:el)?if\w*\b.*\b{re.escape(macro)}\b.*)", re.M)
    for program in programs:
        for file, text in program.sources.items():
            for match in directive.finditer(text):
                line = text.count("\n", 0, match.start()) + 1
                yield f"`{' '.join(match[1].split())}` at {file}:{line}"
