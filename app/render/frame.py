"""Draws the box around a pane, with its title, its scroll bar and the mark of the selected rows."""

from collections.abc import Sequence
from functools import lru_cache

from .rows import Content, Fragment, Row, fit, width_of

MARGIN = 4
"""The number of cells that a frame takes from a pane's width."""
Line = tuple[tuple[str, str, str], ...]
"""A line on screen is a sequence of pieces, each with its text, its role and its row's tint."""


def framed(
    content: Content,
    rows: Sequence[Row],
    width: int,
    height: int,
    focused: bool = False,
    thumb: range = range(0),
    note: str = "",
) -> list[Line]:
    """Frame the visible `rows`. The focused pane gets heavy lines, which show without colour."""
    corners, across, down = ("┏┓┗┛", "━", "┃") if focused else ("╭╮╰╯", "─", "│")
    border = "focus" if focused else "border"
    title: list[Fragment] = [(f" {content.title} ", "focus" if focused else "title")]
    title += [
        (text.replace("─", across), role if role != "border" else border)
        for text, role in _uncovered_heading(content, width_of(title) - 1)
    ]
    lines = [
        tinted(
            [(corners[0], border), *fit(title, width - 2, (across, border)), (corners[1], border)]
        )
    ]
    for index in range(height - 2):
        row = rows[index] if index < len(rows) else Row()
        tint = row.tint or ("" if not row.selected else "cursor" if focused else "selected")
        edges = down, "█" if index in thumb else down
        lines.append(_body(tuple(row.fragments), tint, row.selected, width, edges, border))
    note = f" {note} " if note and len(note) + 5 < width else ""
    rule = across * (width - 3 - len(note))
    lines.append(
        tinted([(corners[2] + rule, border), (note, "muted"), (across + corners[3], border)])
    )
    return lines


@lru_cache(maxsize=4096)
def _body(
    fragments: tuple[Fragment, ...],
    tint: str,
    selected: bool,
    width: int,
    edges: tuple[str, str],
    border: str,
) -> Line:
    """Draw one row between the frame's left and right edges."""
    inner = [("▌" if selected else " ", "focus"), *fit(fragments, width - MARGIN), (" ", "")]
    return (edges[0], border, ""), *tinted(inner, tint), (edges[1], border, "")


def _uncovered_heading(content: Content, covered: int) -> list[Fragment]:
    """Return the part of the heading that the pane's title leaves free.

    A column title that is partly covered is dropped whole.
    """
    fragments: list[Fragment] = []
    for text, role in content.heading:
        if covered > 0:
            fragments.append(("─" * (len(text) - covered), "border"))
        else:
            fragments.append((text, role))
        covered -= len(text)
    return fragments


def columns(*titles: tuple[int, str]) -> list[Fragment]:
    """Make a heading from pairs of a column's position and its title."""
    fragments: list[Fragment] = []
    for column, title in titles:
        fragments += [("─" * (column - 1 - width_of(fragments)), "border"), (f" {title} ", "muted")]
    return fragments


def tinted(fragments: Sequence[Fragment], tint: str = "") -> Line:
    return tuple((text, role, tint) for text, role in fragments if text)
