"""What a project consists of, before any shader is read."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from ...compiler.checks.ignoring import Ignore
from ...compiler.errors import InputError
from ...compiler.model.options import Options

PROJECT_FILE = "bindscope.toml"

Stage = tuple[str, Options]
"""A file's name, and how to read it."""


class Skip(Enum):
    """Why a file is passed over. The value is the noun for one."""

    UNLISTED = "unlisted shader"
    HEADER = "header"
    GLSL = "GLSL source"
    OTHER = "Slang, WGSL, Metal or assembly source"


class Skipped(NamedTuple):
    file: str
    why: Skip


class Plan(NamedTuple):
    """One pipeline."""

    name: str
    stages: Sequence[Stage]
    layout: str | None = None
    """What the application binds."""
    ignores: Sequence[Ignore] = ()
    is_guessed: bool = False
    """Whether only their names bring its files together. Reading them may then part them."""
    project_file: str = ""
    """The one that names it."""


class ProjectFile(NamedTuple):
    """The contents of one bindscope.toml."""

    plans: Sequence[Plan]
    unlisted: str = ""
    """`note` or `error`, if it says which a shader is that it does not list."""
    excludes: Sequence[str] = ()
    """Patterns for what it leaves out on purpose."""


class Project(NamedTuple):
    path: str
    """The folder or the project file, as it was given."""
    plans: Sequence[Plan]
    skipped: Sequence[Skipped] = ()
    errors: Sequence[InputError] = ()
    """Folders that could not be searched."""
    files: Sequence[str] = ()
    """Its project files."""
    required: Mapping[str, str] = {}
    """The unlisted shaders that are errors, each with the project file that says so."""
