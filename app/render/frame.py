"""The box around a pane: its title, the mark of the selected rows, and the scroll bar."""

from collections.abc import Sequence

from .rows import Content, Row, Span, fit, width_of

MARGIN = 4
"""The cells that a frame takes from a pane's width."""
Line = list[tuple[str, str, str]]
"""Text, role and tint."""


def framed(
    content: Content,
    rows: Sequence[Row],
    width: int,
    height: int,
    focused: bool = False,
    thumb: range = range(0),
    note: str = "",
) -> list[Line]:
    """`rows` are the visible ones. The focused pane has heavy lines, for screens without colour."""
    corners, across, down = ("┏┓┗┛", "━", "┃") if focused else ("╭╮╰╯", "─", "│")
    border = "focus" if focused else "border"
    title: list[Span] = [(f" {content.title} ", "focus" if focused else "title")]
    title += [
        (text.replace("─", across), role if role != "border" else border)
        for text, role in _after(content, width_of(title) - 1)
    ]
    lines = [
        _line(
            [(corners[0], border), *fit(title, width - 2, (across, border)), (corners[1], border)]
        )
    ]
    for at in range(height - 2):
        row = rows[at] if at < len(rows) else Row()
        tint = row.tint or ("" if not row.selected else "cursor" if focused else "selected")
        inner = [
            ("▌" if row.selected else " ", "focus"),
            *fit(row.spans, width - MARGIN),
            (" ", ""),
        ]
        edge = ("█", border) if at in thumb else (down, border)
        lines.append([(down, border, ""), *_line(inner, tint), (*edge, "")])
    note = f" {note} " if note and len(note) + 5 < width else ""
    rule = across * (width - 3 - len(note))
    lines.append(
        _line([(corners[2] + rule, border), (note, "muted"), (across + corners[3], border)])
    )
    return lines


def _after(content: Content, covered: int) -> list[Span]:
    """The heading less what the title covers. A column title is dropped rather than cut."""
    spans: list[Span] = []
    for text, role in content.heading:
        if covered > 0:
            spans.append(("─" * (len(text) - covered), "border"))
        else:
            spans.append((text, role))
        covered -= len(text)
    return spans


def columns(*titles: tuple[int, str]) -> list[Span]:
    """A heading with each title over its column."""
    spans: list[Span] = []
    for column, title in titles:
        spans += [("─" * (column - 1 - width_of(spans)), "border"), (f" {title} ", "muted")]
    return spans


def _line(spans: Sequence[Span], tint: str = "") -> Line:
    return [(text, role, tint) for text, role in spans if text]
