"""Draws the Steps pane. A long trace shows only the steps near the current step."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from ....compiler.trace import Trace
from ..rows import Content, Fragment, Pick, PickKind, Row, folds, prose, window, wrap
from ..view import View

_MOST = 60


@lru_cache(maxsize=16)
def phases(trace: Trace) -> list[tuple[str, range]]:
    """Return each phase of a trace with the numbers of its steps, which count from 1."""
    numbered, start = [], 1
    for phase, steps in groupby(trace.steps, lambda step: step.phase):
        numbered.append((phase, range(start, start + len(list(steps)))))
        start = numbered[-1][1].stop
    return numbered


def timeline(view: View, width: int) -> Content:
    rows = _entry(view, 0, width)
    folding = len(view.trace.steps) > _MOST
    for phase, numbers in phases(view.trace):
        here, done = view.step in numbers, view.step >= numbers.stop
        glyph = ("▾", "accent") if here else ("✓", "ok") if done else ("▸", "muted")
        heading = [glyph, (f" {phase}", "title" if here or done else "muted")]
        if folding and not here:
            rows.append(
                Row([*heading, (f"  {len(numbers):,}", "muted")], Pick(PickKind.STEP, numbers[0]))
            )
            continue
        rows.append(Row(heading, Pick(PickKind.STEP, numbers[0])))
        rows += _entries(view, numbers, _MOST // 2 if folding else _MOST, width)
    return Content("Steps", rows)


def _entries(view: View, numbers: Sequence[int], most: int, width: int) -> list[Row]:
    shown = window(len(numbers), view.step - numbers[0], most)
    above, below = folds(
        shown, len(numbers), "step", lambda index: Pick(PickKind.STEP, numbers[index])
    )
    rows: list[Row] = []
    for number in numbers[shown.start : shown.stop]:
        rows += _entry(view, number, width)
    return [*above, *rows, *below]


def _entry(view: View, number: int, width: int) -> list[Row]:
    here, later = number == view.step, number > view.step
    step = view.trace.steps[number - 1] if number else None
    title = step.title if step else "as edited" if view.trace.program.is_edited else "as read"
    role = "error" if step and step.error else "name" if here else "muted" if later else ""
    label = f"{number:>{len(str(len(view.trace.steps))) + 1}} "
    lines = _lines(label, title, role, here, width)
    return [Row(line, Pick(PickKind.STEP, number), selected=here, anchor=here) for line in lines]


@lru_cache(maxsize=1024)
def _lines(label: str, title: str, role: str, here: bool, width: int) -> list[list[Fragment]]:
    glyph = ("▶", "accent") if here else ("✗", "error") if role == "error" else (" ", "")
    text = [(title, role)] if role in ("error", "muted") else prose(title, role)
    return wrap([(label, "muted"), glyph, (" ", ""), *text], width, len(label) + 4)
