"""What the reports need to know of a checked project, whether they are documents or text."""

from collections.abc import Sequence
from enum import Enum
from typing import Protocol

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..errors import InputError
from ..pipeline import Pipeline


class Reading(Protocol):
    """A pipeline of a project, with the stages that could be read and the errors of the rest."""

    @property
    def name(self) -> str: ...
    @property
    def files(self) -> Sequence[str]: ...
    @property
    def pipeline(self) -> Pipeline: ...
    @property
    def errors(self) -> Sequence[InputError]: ...
    @property
    def findings(self) -> Sequence[Finding]: ...
    @property
    def ignored(self) -> Sequence[Finding]: ...


class Survey(Protocol):
    """The pipelines of a project, and what was passed over."""

    @property
    def pipelines(self) -> Sequence[Reading]: ...
    @property
    def skipped(self) -> Sequence[tuple[str, Enum]]: ...
    @property
    def unpaired(self) -> Sequence[str]: ...
    @property
    def idle_ignores(self) -> Sequence[Ignore]: ...
