"""Draws the Output pane, which shows what the backend emits for a step."""

from collections.abc import Sequence

from ....compiler.model.step import Step
from ..ir_text import coloured, one_line
from ..rows import Content, Fragment, Row, paragraph, plain, widest, width_of, wrap
from ..view import View


def output(view: View, width: int, with_cause: bool = True) -> Content:
    """Draw the step's excerpt, with the step's own lines marked and scrolled into view.

    `with_cause` puts the IR statement that the excerpt comes from above the excerpt.
    """
    step = view.current
    excerpt = step.excerpt if step else None
    if step is None or excerpt is None:
        text = f"This step gives no output.{_steps_with_output(view.trace.steps)}"
        return Content("Output", paragraph(text, width, "muted"))
    rows: list[Row] = []
    for id in view.subjects[:1] if with_cause else ():
        cause = plain(one_line(view.code.history.text(id, view.previous), view.code))
        rows += map(Row, wrap([(f"; {cause}", "comment")], width, 4))
    column = widest(code for code, remark in excerpt.lines if remark)
    for code, remark in excerpt.lines:
        fragments = coloured(code)
        note: list[Fragment] = [(f"  ; {remark}", "comment")] if remark else []
        padding = column - width_of(fragments) if column + width_of(note) <= width else 0
        lines = wrap([*fragments, (" " * padding if note else "", ""), *note], width, 4)
        # An excerpt that singles out no line has no context, so every line is the step's own.
        is_decided = code in excerpt.decided or not excerpt.decided
        rows += (
            Row(line, None, "changed-line" if is_decided else "", anchor=is_decided)
            for line in lines
        )
    return Content(excerpt.title, rows)


def _steps_with_output(steps: Sequence[Step]) -> str:
    """Say which steps have output. Excerpts are slow to make, so this searches from both ends."""
    numbers = range(1, len(steps) + 1)
    first = next((number for number in numbers if steps[number - 1].excerpt), None)
    last = next((number for number in reversed(numbers) if steps[number - 1].excerpt), None)
    return f" Steps from {first:,} to {last:,} do." if first and last else ""
