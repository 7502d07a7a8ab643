"""Draws the Steps pane. A long trace shows only the steps near the current step."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from ....compiler.trace import Trace
from ..rows import Content, Fragment, Pick, PickKind, Row, folds, prose, window, wrap
from ..view import View

_MOST_STEPS = 60
_SHORTEST_SERIES = 4


@lru_cache(maxsize=16)
def phases(trace: Trace) -> list[tuple[str, range]]:
    """Return each phase of a trace with the numbers of its steps, which count from 1."""
    numbered, start = [], 1
    for phase, steps in groupby(trace.steps, lambda step: step.phase):
        numbered.append((phase, range(start, start + len(list(steps)))))
        start = numbered[-1][1].stop
    return numbered


@lru_cache(maxsize=16)
def _series(trace: Trace) -> dict[int, range]:
    """Find each series: a long run of steps that apply one rule to the same resources.

    The result maps the number of a series' first step to the numbers of all its steps.
    """
    runs, start = {}, 1
    for (_, resources), steps in groupby(trace.steps, attrgetter("rule", "resources")):
        numbers = range(start, start + len(list(steps)))
        if resources and len(numbers) >= _SHORTEST_SERIES:
            runs[start] = numbers
        start = numbers.stop
    return runs


@lru_cache(maxsize=64)
def _items(trace: Trace, phase: range, opened: int | None) -> list[range]:
    """Return the step numbers of each timeline entry in a phase.

    A series is folded into one entry, unless it starts at the step `opened`.
    """
    items, number = [], phase.start
    while number < phase.stop:
        series = _series(trace).get(number) if number != opened else None
        items.append(series or range(number, number + 1))
        number = items[-1].stop
    return items


def timeline(view: View, width: int) -> Content:
    rows = _entry(view, 0, width)
    series = _series(view.trace)
    opened = next((start for start, numbers in series.items() if view.step in numbers), None)
    folded_away = sum(len(numbers) - 1 for numbers in series.values())
    is_long = len(view.trace.steps) - folded_away > _MOST_STEPS
    for phase, numbers in phases(view.trace):
        here, done = view.step in numbers, view.step >= numbers.stop
        glyph = ("▾", "accent") if here else ("✓", "ok") if done else ("▸", "muted")
        heading = [glyph, (f" {phase}", "title" if here or done else "muted")]
        pick = Pick(PickKind.STEP, numbers[0])
        if is_long and not here:
            rows.append(Row([*heading, (f"  {len(numbers):,}", "muted")], pick))
            continue
        rows.append(Row(heading, pick))
        items = _items(view.trace, numbers, opened if here else None)
        rows += _entries(view, items, _MOST_STEPS // 2 if is_long else _MOST_STEPS, width)
    return Content("Steps", rows)


def _entries(view: View, items: Sequence[range], most: int, width: int) -> list[Row]:
    shown = window(len(items), bisect_left(items, view.step, key=attrgetter("start")), most)
    above, below = folds(shown, len(items), "step", lambda at: Pick(PickKind.STEP, items[at][0]))
    rows: list[Row] = []
    for numbers in items[shown.start : shown.stop]:
        rows += _entry(view, numbers[0], width, len(numbers) - 1)
    return [*above, *rows, *below]


def _entry(view: View, number: int, width: int, more: int = 0) -> list[Row]:
    """Draw the entry for step `number`. `more` counts the later steps that are folded into it."""
    here, later = number == view.step, number > view.step
    step = view.trace.steps[number - 1] if number else None
    title = step.title if step else "as edited" if view.trace.program.is_edited else "as read"
    title = f"▸ {title} and {more:,} more" if more else title
    role = "error" if step and step.error else "name" if here else "muted" if later else ""
    label = f"{number:>{len(str(len(view.trace.steps))) + 1}} "
    lines = _lines(label, title, role, here, width)
    return [Row(line, Pick(PickKind.STEP, number), selected=here, anchor=here) for line in lines]


@lru_cache(maxsize=1024)
def _lines(label: str, title: str, role: str, here: bool, width: int) -> list[list[Fragment]]:
    glyph = ("▶", "accent") if here else ("✗", "error") if role == "error" else (" ", "")
    text = [(title, role)] if role in ("error", "muted") else prose(title, role)
    return wrap([(label, "muted"), glyph, (" ", ""), *text], width, len(label) + 4)
