"""What the reports of a project, as documents or as text, need to know of it."""

from collections.abc import Sequence
from enum import Enum
from typing import Protocol

from ..checks.finding import Finding
from ..checks.ignoring import Ignore
from ..errors import InputError
from ..pipeline import Pipeline


class Reading(Protocol):
    """A pipeline of a project, as far as it could be read."""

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
    """A project as it was read."""

    @property
    def readings(self) -> Sequence[Reading]: ...
    @property
    def skipped(self) -> Sequence[tuple[str, Enum]]: ...
    @property
    def unpaired(self) -> Sequence[str]: ...
    @property
    def idle_ignores(self) -> Sequence[Ignore]: ...
