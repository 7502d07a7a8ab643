"""Lists what the gallery offers: samples, lessons, and the files that an instructor hands out."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ... import samples
from ...compiler.compilers.clang.record import CLANG
from ...compiler.model.options import Options
from ...compiler.trace import Trace
from ..inputs import SAMPLE
from .lesson import Lesson, course

_GIVEN = "From your instructor"
_FILES = "LLVM IR or bitcode, HLSL, a SPIR-V binary, a DXIL container, or a .gfxr capture."


class OfferKind(Enum):
    FILE = auto()
    SAMPLE = auto()
    LESSON = auto()
    GIVEN = auto()
    """Modules that an instructor hands out."""


class Offer(NamedTuple):
    """An entry of the gallery that the user can open."""

    kind: OfferKind
    group: str
    title: str
    description: str = ""
    name: str = ""
    path: str = ""
    """The `sample:NAME` of a sample, or the file of a lesson in the course."""
    traces: Sequence[Trace] = ()
    lesson: Lesson | None = None


class Catalog(NamedTuple):
    """What a user may open. `traces` and `lessons` are what an instructor gave to `serve`."""

    options: Options = Options(CLANG)
    on_host: bool = True
    """This is False for a visitor of `serve`, who may not touch the host's files."""
    traces: Sequence[Trace] = ()
    lessons: Sequence[Lesson] = ()
    for_projector: bool = False
    """Whether a visitor starts in presenter mode."""

    @property
    def sample_options(self) -> Options:
        """Return the options for samples and lessons, which never take the open file's flags."""
        return Options(CLANG, clang=self.options.clang, dxc_path=self.options.dxc_path)

    def options_for(self, name: str) -> Options:
        """Return the options for a file or a `sample:NAME` that is opened from the screen."""
        return self.sample_options if name.startswith(SAMPLE) else self.options

    def offers(self) -> Iterator[Offer]:
        if self.on_host:
            yield Offer(OfferKind.FILE, "Files", "Open a file…", _FILES)
        for trace in self.traces:
            yield Offer(OfferKind.GIVEN, _GIVEN, trace.file, traces=[trace])
        if len(self.traces) > 1:
            yield Offer(
                OfferKind.GIVEN, _GIVEN, "All of these, as one pipeline", traces=self.traces
            )
        for lesson in self.lessons:
            yield Offer(
                OfferKind.LESSON, _GIVEN, lesson.title, lesson.summary, lesson.key, lesson=lesson
            )
        for name, sample in samples.catalog().items():
            group, path = f"Samples: {sample.group}", SAMPLE + name
            yield Offer(OfferKind.SAMPLE, group, sample.title, sample.description, name, path)
        for number, (key, title, summary, path) in enumerate(course(), 1):
            yield Offer(OfferKind.LESSON, "Lessons", f"{number}. {title}", summary, key, path)
