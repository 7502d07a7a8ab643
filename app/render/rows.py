"""Builds rows of text with named roles. No markup is ever parsed, so users' text stays text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from ...compiler.prose import counted

Fragment = tuple[str, str]
"""A fragment is a piece of text and the name of its role in the theme."""
Fragments = Sequence[Fragment]

_WORD = re.compile(r"[^ ]+ *| +")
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
    """One line of a pane or a report."""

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
    """All that a pane holds, of which a screen may show only some rows."""

    title: str
    rows: Sequence[Row]
    heading: Fragments = ()
    """The column titles, which are drawn into the top edge of the frame."""


def visible(text: str) -> str:
    """Spell control characters in hex, as LLVM does, so that a terminal cannot obey them."""
    text = text.replace("\t", "    ")
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else _spelled(character) for character in text
    )


def _spelled(character: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in character.encode(errors="surrogatepass"))


def plain(fragments: Fragments) -> str:
    return visible("".join([text for text, _ in fragments]))


def width_of(fragments: Fragments) -> int:
    return _cells(plain(fragments))


def _cells(text: str) -> int:
    """Return the width of a text that has no control characters."""
    return len(text) if text.isascii() else cell_len(text)


def widest(texts: Iterable[str]) -> int:
    return max((_cells(visible(text)) for text in texts), default=0)


def fit(fragments: Fragments, width: int, fill: Fragment = (" ", "")) -> list[Fragment]:
    """Make the fragments exactly `width` cells wide, by padding or by cutting with an ellipsis."""
    fitted: list[Fragment] = []
    room = max(width, 0)
    for index, (raw, role) in enumerate(fragments):
        text = visible(raw)
        size = _cells(text)
        if size > room or (size == room and any(more for more, _ in fragments[index + 1 :])):
            return [*fitted, (set_cell_size(text, room - 1) + "…", role)] if room else fitted
        fitted.append((text, role))
        room -= size
    return [*fitted, (fill[0] * room, fill[1])] if room else fitted


def wrap(fragments: Fragments, width: int, indent: int = 0) -> list[list[Fragment]]:
    """Break fragments into lines of at most `width` cells, at spaces where possible.

    Every line after the first is indented by `indent`.
    """
    whole = plain(fragments)
    if _cells(whole) <= width:
        return [list(fragments)]
    indent = min(indent, width // 2)
    roles = [role for text, role in fragments for role in [role] * len(visible(text))]
    lines: list[list[Fragment]] = []
    start = 0
    for text in wrap_text(whole, width, indent):
        line = [(" " * indent, "")] if lines else []
        shown = text if _cells(text) <= width - (indent if lines else 0) else text.rstrip()
        position = 0
        for role, run in groupby(roles[start : start + len(shown)]):
            end = position + len(list(run))
            line.append((shown[position:end], role))
            position = end
        lines.append(line)
        start += len(text)
    return lines


def wrap_text(text: str, width: int, indent: int) -> list[str]:
    """Cut a text that has no control characters where `wrap` breaks it. No character is lost."""
    if _cells(text) <= width:
        return [text]
    room = width - min(indent, width // 2)
    lines, left = [""], width
    for word in _words(text, room):
        size = _cells(word.rstrip())
        if left < size <= room:
            lines.append("")
            left = room
        while size > max(left, 0) and room > 1:
            head = chop_cells(word, left)[0] if left > 1 else ""
            lines[-1:] = lines[-1] + head, ""
            word, size, left = word[len(head) :], size - _cells(head), room
        lines[-1] += word
        left -= _cells(word)
    return lines


def _words(text: str, room: int) -> Iterator[str]:
    """Yield each word with the spaces after it. A word that is too long splits at punctuation."""
    for word in _WORD.findall(text):
        if _cells(word.rstrip()) <= room:
            yield word
        else:
            yield from _JOINT.split(word)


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
    """Return a row such as "⋯ 3 more steps", which stands for rows that are left out."""
    return Row([(f"  ⋯ {counted(count, f'more {noun}')}", "muted")], pick)


def folds(
    shown: range, length: int, noun: str, pick: Callable[[int], Pick | None]
) -> tuple[list[Row], list[Row]]:
    """Return the "⋯ N more" rows above and below a window. Each picks the nearest hidden row."""
    rest = length - shown.stop
    above = [folded(shown.start, noun, pick(shown.start - 1))] if shown.start else []
    below = [folded(rest, noun, pick(shown.stop))] if rest else []
    return above, below
