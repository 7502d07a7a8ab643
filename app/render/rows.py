"""Builds rows of text with named roles. No markup is ever parsed, so users' text stays text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from ...compiler.prose import counted

Fragment = tuple[str, str]
"""A fragment is a piece of text and the name of its role in the theme."""
Fragments = Sequence[Fragment]

_WORD_END = re.compile(r"(?<= )(?! )")
_JOINT = re.compile(r"(?<=[(\[<,/|_])(?![ \])])|(?=\.[^\W\d])")
_NOTABLE = re.compile(
    r"(?P<place>\b\d+:\d+\b|\b[tubs]\d+\b(?:-[tubs]\d+|\+)?)|(?P<value>%[-\w$.]*\w)"
)


class PickKind(Enum):
    STEP = auto()
    RESOURCE = auto()
    STATEMENT = auto()
    """A statement of the IR, or a node of the graph."""
    RELATED = auto()
    """A use or an origin of the selection. It is shown in the source, and the selection stays."""
    CALL = auto()
    """One of the calls that lead to the selected lookup, by its depth."""
    FINDING = auto()
    COMMAND = auto()


class Pick(NamedTuple):
    """The thing that is selected when the user chooses a row."""

    kind: PickKind
    value: int
    stage: int | None = None


class Row(NamedTuple):
    fragments: Fragments = ()
    pick: Pick | None = None
    tint: str = ""
    """The role that gives the row its background."""
    selected: bool = False
    anchor: bool = False
    """Whether the pane should scroll this row into view."""
    cells: Sequence[tuple[range, Pick]] = ()
    """Ranges of columns in which a click picks something other than `pick`."""

    def pick_at(self, column: int) -> Pick | None:
        return next((pick for columns, pick in self.cells if column in columns), self.pick)


class Content(NamedTuple):
    title: str
    rows: Sequence[Row]
    heading: Fragments = ()
    """The column titles, which are drawn into the top edge of the frame."""


def visible(text: str) -> str:
    """Spell control characters in hex, as LLVM does, so that a terminal cannot obey them."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else _spelled(character)
        for character in text.replace("\t", "    ")
    )


def _spelled(character: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in character.encode(errors="surrogatepass"))


def plain(fragments: Fragments) -> str:
    return visible("".join([text for text, _ in fragments]))


def width_of(fragments: Fragments) -> int:
    text = "".join([text for text, _ in fragments])
    return len(text) if text.isascii() and text.isprintable() else cell_len(visible(text))


def widest(texts: Iterable[str]) -> int:
    return max((cell_len(visible(text)) for text in texts), default=0)


def fit(fragments: Fragments, width: int, fill: Fragment = (" ", "")) -> list[Fragment]:
    """Make the fragments exactly `width` cells wide, by padding or by cutting with an ellipsis."""
    fitted: list[Fragment] = []
    room = max(width, 0)
    for index, (raw, role) in enumerate(fragments):
        text = visible(raw)
        size = len(text) if text.isascii() else cell_len(text)
        if size > room or (size == room and any(more for more, _ in fragments[index + 1 :])):
            return [*fitted, (set_cell_size(text, room - 1) + "…", role)] if room else fitted
        fitted.append((text, role))
        room -= size
    return [*fitted, (fill[0] * room, fill[1])] if room else fitted


def wrap(fragments: Fragments, width: int, indent: int = 0) -> list[list[Fragment]]:
    """Break fragments into lines of at most `width` cells, at spaces where possible.

    Every line after the first is indented by `indent`.
    """
    if width_of(fragments) <= width:
        return [list(fragments)]
    indent = min(indent, width // 2)
    lines: list[list[Fragment]] = [[]]
    used = 0
    for word in _words(fragments, width - indent):
        size = cell_len(plain(word).rstrip())
        if used + size > width and used > indent and size <= width - indent:
            lines.append([(" " * indent, "")])
            used = indent
        for text, role in word:
            while cell_len(text.rstrip()) > width - used and width - indent > 1:
                head = chop_cells(text, width - used)[0] if width - used > 1 else ""
                lines[-1].append((head, role))
                lines.append([(" " * indent, "")])
                text, used = text[len(head) :], indent
            text = text if used + cell_len(text) <= width else text.rstrip()
            if lines[-1] and lines[-1][-1][1] == role:
                lines[-1][-1] = lines[-1][-1][0] + text, role
            else:
                lines[-1].append((text, role))
            used += cell_len(text)
    return lines


def _words(fragments: Fragments, room: int) -> Iterator[list[Fragment]]:
    """Split fragments into words, which may span fragments. Long words split at punctuation."""
    for word in _split([(visible(text), role) for text, role in fragments], _WORD_END):
        yield from [word] if cell_len(plain(word).rstrip()) <= room else _split(word, _JOINT)


def _split(fragments: Fragments, boundary: re.Pattern[str]) -> list[list[Fragment]]:
    parts: list[list[Fragment]] = [[]]
    for text, role in fragments:
        for index, piece in enumerate(boundary.split(text)):
            if index:
                parts.append([])
            if piece:
                parts[-1].append((piece, role))
    return parts


def highlighted(text: str, pattern: re.Pattern[str], role: str = "") -> list[Fragment]:
    """Split text into fragments, giving each match the name of its regex group as its role."""
    fragments: list[Fragment] = []
    start = 0
    for match in pattern.finditer(text):
        fragments += [(text[start : match.start()], role), (match[0], match.lastgroup or role)]
        start = match.end()
    return [*fragments, (text[start:], role)]


def prose(text: str, role: str = "") -> list[Fragment]:
    """Split a sentence into fragments, with bindings, registers and IR values highlighted."""
    return highlighted(text, _NOTABLE, role)


def paragraph(text: str, width: int, role: str = "", lead: Fragments = ()) -> list[Row]:
    """Wrap a sentence into rows. If there is a `lead`, the later rows are indented past it."""
    return [Row(line) for line in wrap([*lead, *prose(text, role)], width, width_of(lead))]


def table(lines: Sequence[Sequence[Fragment]], gap: int = 2) -> list[list[Fragment]]:
    """Pad cells of one fragment each so that the columns line up. Empty columns are dropped."""
    widths = [widest(text for text, _ in column) for column in zip(*lines, strict=True)]
    return [
        [
            fragment
            for cell, width in zip(line, widths, strict=True)
            if width
            for fragment in fit([cell], width + gap)
        ]
        for line in lines
    ]


def shares(wishes: Sequence[int], room: int) -> list[int]:
    """Divide `room` among wishes. Small wishes are met in full, and the rest share equally."""
    given = list(wishes)
    for done, index in enumerate(sorted(range(len(wishes)), key=wishes.__getitem__)):
        given[index] = min(wishes[index], room // (len(wishes) - done))
        room -= given[index]
    return given


def window(length: int, centre: int, most: int) -> range:
    """Choose at most `most` of `length` positions around `centre`.

    The window moves in strides, so that rows stay in place while the centre moves a little.
    """
    stride = max(most // 4, 1)
    start = max(min((centre - most // 2) // stride * stride + stride // 2, length - most), 0)
    return range(start, min(start + most, length))


def folded(count: int, noun: str, pick: Pick | None = None) -> Row:
    return Row([(f"  ⋯ {counted(count, f'more {noun}')}", "muted")], pick)


def folds(
    shown: range, length: int, noun: str, pick: Callable[[int], Pick | None]
) -> tuple[list[Row], list[Row]]:
    """Return the "⋯ N more" rows above and below a window. Each picks the nearest hidden row."""
    rest = length - shown.stop
    above = [folded(shown.start, noun, pick(shown.start - 1))] if shown.start else []
    below = [folded(rest, noun, pick(shown.stop))] if rest else []
    return above, below
