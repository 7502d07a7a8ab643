"""Finds the commands that compile shaders in any text, such as a build log or a script."""

import os
import re
from collections.abc import Sequence
from functools import cache

from ...compiler.errors import InputError
from ...compiler.readers.file import InputFile, decode, read_file
from .compilations import Compilation
from .plan import Skip, Skipped
from .shell_words import VARIABLE, logical_lines, split_commands
from .stage_flags import path_from

_COMPILERS = {"dxc": "dxc", "clang-dxc": "clang"}
"""Maps the name of a program that takes dxc's flags to the compiler whose rules it follows."""
_OTHER_COMPILERS = ("fxc", "glslc", "glslang", "glslangvalidator", "slangc")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".bat", ".cmd", ".ps1")
_PRINTS_OR_COMMENTS = re.compile(r"(?i)@?(?:echo|printf|rem|write-host)$|::|#")
_MAY_MATTER = re.compile(r"(?i)[df]xc|glsl|slang|\bcd\b|pushd|popd|-location|[=$%]")
"""A line without a match names no compiler, folder or variable, and is not even split."""
_DIRECTORY = re.compile(r"(?:make|ninja)(?:\[\d+\])?: (Entering|Leaving) directory [`'\"](.*)['\"]")
_SCRIPT_FOLDER = re.compile(
    r"""\$\(dirname "?\$(?:0|\{0\}|\{BASH_SOURCE(?:\[0\])?\})"?\)|%~dp0|\$PSScriptRoot"""
)
"""Matches the ways in which a script names its own folder."""
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_PROFILE = re.compile(r"[-/]T(?:[a-z]+_\d\w*)?$")
_LOG_PREFIX = re.compile(r"\[[^]]*\]|\++|\$|\d+>|\d{4}-\d\d-\d\dT[\d:.]+Z")
"""Matches what a log puts before a command, such as `[2/3]`, `+` or a time."""


class CommandList:
    """The compilations in a script or a build log, found by following its `cd`s and variables."""

    def __init__(self, path: str):
        """Read the text, in which paths start from the current folder. Raises `InputError`."""
        file = _standard_input() if path == "-" else read_file(path)
        text = decode(file)
        self.name = file.name
        self.compilations: list[Compilation] = []
        self.skipped: list[Skipped] = []
        self.errors: list[InputError] = []
        self._is_script = text.startswith("#!") or file.suffix in _SCRIPT_SUFFIXES
        self._folders = [""]
        """The last is the current folder. `popd` and the like return to the one before."""
        self._variables = {
            "SCRIPT_FOLDER": os.path.join(os.path.abspath(os.path.dirname(path)), "")
        }
        for number, line in logical_lines(text):
            if directory := _DIRECTORY.search(line):
                self._change_folder("pushd" if directory[1] == "Entering" else "popd", directory[2])
            elif _MAY_MATTER.search(line):
                self._follow_line(number, _SCRIPT_FOLDER.sub("${SCRIPT_FOLDER}", line))

    def _follow_line(self, number: int, line: str) -> None:
        """Follow each command on one line of a script or a build log.

        In a log, each line ran in a shell of its own, so `cd x && dxc` does not last.
        """
        commands = list(split_commands(line, self._variables))
        folders = list(self._folders)
        for words in commands:
            while len(words) > 1 and _LOG_PREFIX.fullmatch(words[0]):
                del words[0]
            self._follow_command(number, words)
        if len(commands) > 1 and not self._is_script:
            self._folders = folders

    def _follow_command(self, number: int, words: Sequence[str]) -> None:
        """Change the folder, set a variable or record a compilation, as one command asks."""
        first = words[0].lower().removeprefix("@")
        # An assignment in front of a command, as in `LANG=C dxc`, does not last.
        may_assign = " ".join(words[1:]) if first in ("set", "export") else ""
        if len(words) == 1:
            may_assign = words[0]
        if first in ("cd", "chdir", "set-location", "pushd", "popd", "(", ")"):
            operands = [word for word in words[1:] if word.lower() not in ("/d", "--")]
            self._change_folder(first, " ".join(operands))
        elif assignment := _ASSIGNMENT.fullmatch(may_assign):
            self._variables[assignment[1]] = assignment[2]
        elif not _PRINTS_OR_COMMENTS.match(first):
            self._find_compiler(number, words)

    def _change_folder(self, command: str, folder: str) -> None:
        if command in ("popd", ")"):
            self._folders = self._folders[:-1] or [""]
            return
        if command in ("pushd", "("):
            self._folders.append(self._folders[-1])
        self._folders[-1] = path_from(self._folders[-1], folder)

    def _find_compiler(self, number: int, words: Sequence[str]) -> None:
        """Take the first compiler among the words, since a launcher such as `wine` may lead."""
        for position, word in enumerate(words):
            program, flags = _program_name(word), words[position + 1 :]
            if program in _OTHER_COMPILERS and any(flag.startswith(("-", "/")) for flag in flags):
                self.skipped.append(Skipped(f"{self.name}:{number}", Skip.COMMAND))
                return
            if program in _COMPILERS and any(map(_may_give_a_profile, flags)):
                self._add(number, [*flags, "--compiler", _COMPILERS[program]])
                return

    def _add(self, number: int, words: Sequence[str]) -> None:
        """Record a compilation, or an error if some of its flags cannot be known from the text."""
        folder = self._folders[-1]
        for word in (folder, *words):
            if word.startswith("@"):
                problem = f"the response file {word[1:]} is not opened; put its flags on the line"
            elif VARIABLE.search(word):
                problem = f"only running the script gives a value to {word}; pass its log instead"
            else:
                continue
            self.errors.append(InputError(self.name, problem, number))
            return
        if not any(profile.startswith("rootsig") for profile in _profiles(words)):
            self.compilations.append(Compilation(number, folder, words))


def _program_name(word: str) -> str:
    """Return `dxc` for `C:\\sdk\\DXC.exe`, and also for a variable such as `$DXC_PATH`."""
    name = re.split(r"[/\\]", word)[-1].lower().removeprefix("@").removesuffix(".exe")
    return "dxc" if VARIABLE.fullmatch(name) and "dxc" in name else re.sub(r"-[\d.]+$", "", name)


def _may_give_a_profile(word: str) -> bool:
    """Say whether an argument is a `-T`, or a response file or variable that may hold a `-T`.

    A command without a profile compiles nothing.
    """
    return bool(_PROFILE.match(word) or word.startswith("@") or VARIABLE.match(word))


def _profiles(words: Sequence[str]) -> list[str]:
    """Return the profile that each `-T` gives, in the same word or in the next."""
    return [
        word[2:] or following
        for word, following in zip(words, [*words[1:], ""], strict=True)
        if _PROFILE.match(word)
    ]


@cache
def _standard_input() -> InputFile:
    """Read standard input once and keep it, since the screen plans a project more than once."""
    return read_file("-")
