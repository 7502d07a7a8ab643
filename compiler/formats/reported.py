"""Says what the reports need to know of a checked project, whether they are documents or text."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..errors import InputError
from ..model.permutation import Permutation
from ..pipeline import Pipeline


class StageSummary(NamedTuple):
    """What a project's report says of one shader. Another process can send this plain value."""

    title: str
    language: str
    basis: str
    """The target, the reader and the rules of a source file. This is empty for any other file."""
    kinds: Sequence[str]
    """The kind of pipeline in which each entry point goes."""
    headers: Sequence[str]
    messages: Sequence[str]
    """The warnings and notes of the reader."""
    consulted: Sequence[str]
    """The macros of the pipeline's permutation that can affect this shader."""


class ReportedPipeline(Protocol):
    """A pipeline of a project, with the stages that could be read and the errors of the rest."""

    @property
    def name(self) -> str: ...
    @property
    def family(self) -> str: ...
    @property
    def permutation(self) -> Permutation: ...
    @property
    def files(self) -> Sequence[str]: ...
    @property
    def pipeline(self) -> Pipeline: ...
    @property
    def stages(self) -> Sequence[StageSummary]: ...
    @property
    def errors(self) -> Sequence[InputError]: ...
    @property
    def stopped(self) -> Mapping[str, Sequence[str]]: ...
    @property
    def findings(self) -> Sequence[Finding]: ...
    @property
    def ignored(self) -> Sequence[Finding]: ...


class ReportedProject(Protocol):
    """The pipelines of a project, and what was passed over."""

    @property
    def pipelines(self) -> Sequence[ReportedPipeline]: ...
    @property
    def skipped(self) -> Sequence[tuple[str, Enum]]: ...
    @property
    def unpaired(self) -> Sequence[str]: ...
    @property
    def idle_ignores(self) -> Sequence[Ignore]: ...
    @property
    def idle_macros(self) -> Sequence[str]: ...
