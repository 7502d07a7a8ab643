"""What can be opened from the gallery, and whether this person may touch the host's files."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import samples
from ..compiler.inputs.source import Options, Source
from .lesson import Lesson, course
from .opening import SAMPLE


class Choice(NamedTuple):
    group: str
    name: str
    title: str
    description: str
    kind: str
    """sample, lesson, given or file."""
    path: str = ""
    """Of a sample, or of a lesson in the course."""
    sources: Sequence[Source] = ()
    lesson: Lesson | None = None


class Library(NamedTuple):
    options: Options = Options()
    on_host: bool = True
    """False for a visitor of `serve`, who has only the samples, the course and what is given."""
    modules: Sequence[Source] = ()
    lessons: Sequence[Lesson] = ()

    def choices(self) -> list[Choice]:
        found = [Choice("Files", "", "Open a file…", _FILES, "file")] * self.on_host
        groups = [[source] for source in self.modules] + [list(self.modules)] * (
            len(self.modules) > 1
        )
        for sources in groups:
            title = sources[0].file if len(sources) == 1 else "All of these, as one pipeline"
            found.append(Choice("From your instructor", "", title, "", "given", sources=sources))
        found += [
            Choice("From your instructor", own.key, own.title, own.summary, "lesson", lesson=own)
            for own in self.lessons
        ]
        for name, sample in samples.catalog().items():
            found.append(
                Choice(
                    f"Samples: {sample.group}",
                    name,
                    sample.title,
                    sample.description,
                    "sample",
                    SAMPLE + name,
                )
            )
        for number, heading in enumerate(course(), 1):
            found.append(
                Choice(
                    "Lessons",
                    heading.key,
                    f"{number}. {heading.title}",
                    heading.summary,
                    "lesson",
                    heading.path,
                )
            )
        return found


_FILES = "LLVM IR or bitcode, HLSL (with clang), or a SPIR-V binary from any compiler."
