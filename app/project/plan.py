"""These values describe a project before any of its shaders is read."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from ...compiler.checks.finding import Finding
from ...compiler.checks.ignoring import Ignore
from ...compiler.errors import InputError
from ...compiler.model.options import Options
from ...compiler.model.permutation import Axes
from ..state.permutations import Permutations

if TYPE_CHECKING:
    from ...compiler.readers.capture.programs import PipelinePrograms

PROJECT_FILE = "bindscope.toml"

Stage = tuple[str, Options]
"""A stage is a file's name and the options with which to read that file."""


class Skip(Enum):
    """The reason why a file is passed over. The value is the noun for such a file in messages."""

    UNLISTED = "unlisted shader"
    HEADER = "header"
    GLSL = "GLSL source"
    COMMAND = "fxc, glslc, glslang or slangc command"
    OTHER = "Slang, WGSL, Metal or assembly source"


class Skipped(NamedTuple):
    file: str
    why: Skip


class Plan(NamedTuple):
    """The files and settings of one pipeline."""

    name: str
    stages: Sequence[Stage]
    layout: str | None = None
    """The file of the Vulkan layout or root signature that the application binds."""
    ignores: Sequence[Ignore] = ()
    is_guessed: bool = False
    """Whether the files were grouped by name alone. Loading may then split the group."""
    project_file: str = ""
    """The project file that lists this pipeline, if any does."""
    read_captured: Callable[[], "PipelinePrograms"] | None = None
    """For a pipeline of a capture, reads its shaders. `stages` then names only the capture."""
    axes: Axes = {}
    """The macros that the project file permutes."""
    permutations: Permutations = Permutations()
    """All permutations of the pipeline, which share `name`, and which of them this plan is."""
    stands_alone: bool = False
    """Whether the plan is one compilation of a build, which does not say what stages pair up."""


class ProjectFile(NamedTuple):
    """The contents of one bindscope.toml."""

    plans: Sequence[Plan]
    unlisted: str = ""
    """Whether an unlisted shader is a `note` or an `error`. Empty if the file does not say."""
    excludes: Sequence[str] = ()
    """Patterns for the files that the project leaves out on purpose."""


class ProjectPlan(NamedTuple):
    """The planned pipelines of a folder or project file, and the files that were passed over."""

    path: str
    """The folder or the project file, as the user spelled it."""
    plans: Sequence[Plan]
    skipped: Sequence[Skipped] = ()
    errors: Sequence[InputError] = ()
    """An error for each folder that could not be searched."""
    files: Sequence[str] = ()
    """The project files that were read."""
    required: Mapping[str, str] = {}
    """Maps each unlisted shader that is an error to the project file that makes it an error."""
    notes: Sequence[Finding] = ()
    """For a capture, the findings that are about the whole of it and not about one pipeline."""
    ignores: Sequence[Ignore] = ()
    """The requests to ignore findings that apply to `notes`."""
