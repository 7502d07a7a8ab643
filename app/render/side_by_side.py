"""Draws two layouts next to each other, and marks the lines and the words that differ."""

from collections.abc import Sequence
from itertools import zip_longest

from ...compiler.model.side_by_side import ComparedLine, SideBySide
from .rows import Fragment, Fragments, Row, fit, folded, widest, width_of, wrap

_MOST_LINES = 16
_MARK = 3
"""The cells between the two sides."""


def side_by_side_rows(comparison: SideBySide, width: int, lead: Fragments = ()) -> list[Row]:
    """Draw a comparison as two columns, with `lead` before every row.

    If there are too many lines to show, the lines that differ are kept first.
    """
    lines = comparison.lines
    differing_first = sorted(range(len(lines)), key=lambda number: not lines[number].differs)
    chosen = sorted(differing_first[:_MOST_LINES])
    shown = [lines[number] for number in chosen]
    key_width = widest(line.key for line in shown) + 2
    room = max(width - width_of(lead) - key_width - _MARK, 2)
    left_wish = widest([comparison.left_title, *(" ".join(line.left) for line in shown)])
    right_wish = widest([comparison.right_title, *(" ".join(line.right) for line in shown)])
    left_width = max(min(left_wish, max(room // 2, room - right_wish)), 1)

    def rows(key: str, left: Fragments, mark: Fragment, right: Fragments) -> list[Row]:
        sides = zip_longest(wrap(left, left_width), wrap(right, room - left_width), fillvalue=())
        return [
            Row(
                [
                    *lead,
                    *fit([("" if later else key, "muted")], key_width),
                    *fit(_trimmed(left_part), left_width),
                    (" │ ", "border") if later else mark,
                    *right_part,
                ]
            )
            for later, (left_part, right_part) in enumerate(sides)
        ]

    titles = [(comparison.left_title, "title")], [(comparison.right_title, "title")]
    drawn = rows("", titles[0], (" │ ", "border"), titles[1])
    for line in shown:
        mark = (" ≠ ", "error") if line.differs else (" │ ", "border")
        drawn += rows(line.key, _side(line, line.left), mark, _side(line, line.right))
    if len(lines) > len(shown):
        drawn.append(Row([*lead, *folded(len(lines) - len(shown), "binding").fragments]))
    return drawn


def _side(line: ComparedLine, words: Sequence[str]) -> list[Fragment]:
    if not words:
        return [("none", "muted")]
    shared = set(line.left) & set(line.right)
    return [
        (f" {word}" if position else word, "" if word in shared else "changed")
        for position, word in enumerate(words)
    ]


def _trimmed(fragments: Fragments) -> Fragments:
    """Drop the space at which a line was broken, which would otherwise count as overflow."""
    return [*fragments[:-1], *((text.rstrip(), role) for text, role in fragments[-1:])]
