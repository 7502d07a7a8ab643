"""Holds the text of an HLSL file, and turns offsets in that text into lines and columns."""

import codecs
import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from ....errors import InputError
from ....limits import HLSL_BYTES, MIB
from ....model.span import Span
from ...file import InputFile
from .cache import BoundedCache
from .lexing import CodeStretch, Directive, PreprocessingError, blank_comments, split_sections

TOO_LARGE = f"with its headers, the shader is over the limit of {HLSL_BYTES // MIB} MiB"
_CONTINUATION = re.compile(r"(\\[ \t]*\n)")


class SourceText:
    """All that depends only on a file's bytes. Shaders that include one header share this."""

    def __init__(self, data: bytes):
        # A byte that is not UTF-8 is harmless in a comment, and `Tokens` refuses it elsewhere.
        self.text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        pieces = _CONTINUATION.split(self.text)
        self.joined = "".join(pieces[::2])
        """The text without its line continuations, in which offsets are counted."""
        self._joints = list(accumulate(map(len, pieces[:-1:2])))
        """The offset at which each continuation was removed."""
        self._removed = list(accumulate(map(len, pieces[1::2]), initial=0))
        """How many characters were removed by no continuation, by the first, by two, and so on."""

    @cached_property
    def without_comments(self) -> str:
        return blank_comments(self.joined)

    @cached_property
    def sections(self) -> list[CodeStretch | Directive]:
        return list(split_sections(self.without_comments))

    @cached_property
    def guard(self) -> str | None:
        """The `NAME` of an `#ifndef NAME` that encloses the whole file, if there is one."""
        first = self.sections[0] if self.sections else None
        if not isinstance(first, Directive) or first.name != "ifndef":
            return None
        depth = 0
        for section in self.sections:
            name = section.name if isinstance(section, Directive) else ""
            depth += name.startswith("if") - (name == "endif")
            if depth == 0 or (depth == 1 and name.startswith("el")):
                is_whole = depth == 0 and section is self.sections[-1]
                return first.operands.text.strip() if is_whole else None
        return None

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of the character at an offset."""
        in_text = offset + self._removed[bisect_right(self._joints, offset)]
        line = bisect_right(self._line_starts, in_text)
        return line, in_text - self._line_starts[line - 1] + 1


_shared_texts = BoundedCache[SourceText](capacity=HLSL_BYTES)


class SourceFile:
    """A file as one shader reads it. A header that is included twice has two of these."""

    def __init__(self, file: InputFile, included_at: int = 0):
        self.name = file.name
        self.data = file.data
        self.included_at = included_at
        """For a header, the line of the `#include` in the main file that brings it in."""
        self.source = _shared_texts.get(file.data) or _new_text(file)
        self.text = self.source.text

    def span(self, start: int, end: int) -> Span:
        """Return the span of the characters from the offset `start` up to the offset `end`."""
        line, column = self.source.position(start)
        end_line, last_column = self.source.position(end - 1) if end > start else (line, column - 1)
        text = "\n".join(self.source.lines[line - 1 : end_line])
        return Span(self.name, line, text, self.included_at, column, end_line, last_column + 1)

    def sections(self) -> list[CodeStretch | Directive]:
        """Return the file's directives and the code between them. Raises `InputError`."""
        try:
            return self.source.sections
        except PreprocessingError as error:
            raise self.error(error.offset, str(error)) from None

    def error(self, offset: int, message: str) -> InputError:
        return InputError(self.name, message, *self.source.position(offset))


def _new_text(file: InputFile) -> SourceText:
    if file.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in file.data:
        message = "the file is in UTF-16, or is binary (it has zero bytes); save it as UTF-8"
        raise InputError(file.name, message, file.data.partition(b"\0")[0].count(b"\n") + 1)
    if len(file.data) > HLSL_BYTES:
        raise InputError(file.name, TOO_LARGE)
    text = SourceText(file.data)
    _shared_texts.put(file.data, text, len(file.data))
    return text
