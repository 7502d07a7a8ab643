"""Reads lesson files. A lesson says what to show and ask, and the passes supply the answers."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ... import samples
from ...compiler.errors import InputError
from ...compiler.graph.lookup_groups import is_bindless
from ...compiler.graph.named import Named, find_named, known_names
from ...compiler.model.options import Options
from ...compiler.pipeline import Pipeline
from ...compiler.prose import listed
from ...compiler.trace import Trace
from ..inputs import SAMPLE, open_names
from ..toml_file import Table, read_table

VERSION = 1
PANES = ("steps", "sets", "heap", "graph", "ir", "output", "hlsl", "findings", "stages")


class Page(NamedTuple):
    """One page of a lesson: its text, and what the screen shows beside the text."""

    text: str
    pane: str
    pipeline: int
    """The index of the open pipeline in `Lesson.pipelines`."""
    stage: int
    step: int
    select: Named | None
    ask: int | None
    """The ID of the resource whose place the learner must predict, if the page asks."""
    goal: bool
    """Whether the learner must clear all errors and warnings."""


class Lesson(NamedTuple):
    key: str
    """The name under which the learner's progress is stored."""
    title: str
    summary: str
    pipelines: Sequence[Sequence[Trace]]
    pages: Sequence[Page]


class Heading(NamedTuple):
    """What the gallery shows of a lesson. Reading a heading does not load the lesson's modules."""

    key: str
    title: str
    summary: str
    path: str


def course() -> list[Heading]:
    return [_heading(read_table(path, VERSION)) for path in samples.lesson_files()]


def _heading(table: Table) -> Heading:
    ours = table.file in samples.lesson_files()
    key = Path(table.file).stem.partition("-")[2] if ours else os.path.abspath(table.file)
    return Heading(key, table.get("title", str), table.get("summary", str, ""), table.file)


def find_lesson(name: str, options: Options) -> Lesson:
    """Read the lesson that has this name or number in the course, or else the file at this path."""
    headings = course()
    paths = [
        heading.path
        for number, heading in enumerate(headings, 1)
        if name in (heading.key, str(number))
    ]
    if not paths and not os.path.exists(name):
        known = listed((heading.key for heading in headings), len(headings))
        raise InputError(name, f"there is no such lesson or file; the course has {known}")
    return read_lesson(paths[0] if paths else name, options)


def read_lesson(path: str, options: Options) -> Lesson:
    table = read_table(path, VERSION)
    table.allow(("version", "title", "summary", "modules", "page"))
    key, title, summary, _ = _heading(table)
    opened = [_open(table, options)]
    pages: list[Page] = []
    for entry in table.tables("page"):
        entry.allow(("text", "pane", "modules", "module", "step", "select", "ask", "goal"))
        if "modules" in entry.values:
            opened.append(_open(entry, options))
        last = pages[-1] if pages and "modules" not in entry.values else None
        pages.append(_page(entry, opened[-1], len(opened) - 1, last))
    return Lesson(key, title, summary, opened, pages)


def _open(table: Table, options: Options) -> list[Trace]:
    names = table.get("modules", list)
    if not names or not all(isinstance(name, str) for name in names):
        raise table.error(
            "modules", "'modules' must list at least one file or sample:NAME, in quotes"
        )
    folder = os.path.dirname(table.file)
    try:
        paths = [name if name.startswith(SAMPLE) else os.path.join(folder, name) for name in names]
        return open_names(paths, options)
    except InputError as error:
        problem = table.error("modules", f"a module cannot be used: {error}")
        problem.detail = error.detail
        raise problem from None


def _page(table: Table, traces: list[Trace], pipeline: int, last: Page | None) -> Page:
    """Read one page, which inherits its module, step and pane from the page before, `last`."""
    module = table.get("module", int, last.stage + 1 if last else 1) - 1
    if not 0 <= module < len(traces):
        raise table.error("module", f"'module' must be from 1 to {len(traces)}")
    trace = traces[module]
    select, asked = (_named(table, key, trace) for key in ("select", "ask"))
    ask = asked.resource.id if asked else None
    if ask is not None and (ask not in trace.layouts.placed_at or "step" in table.values):
        raise table.error(
            "ask", "'ask' needs a resource that a step gives a place, and takes no 'step'"
        )
    if ask is not None:
        step = trace.layouts.decided_at[ask] - 1
    elif "step" in table.values:
        step = _step(table, trace)
    else:
        step = _step_after(last) if last and last.stage == module else 0
    text = "\n".join(
        " ".join(part.split()) for part in re.split(r"\n\s*\n", table.get("text", str).strip())
    )
    pane = table.choice("pane", PANES, last.pane if last else "sets")
    lacks = {
        "heap": not is_bindless(trace),
        "stages": len(traces) < 2 and not Pipeline(traces).applications,
        "hlsl": trace.program.hlsl is None,
    }
    if "pane" in table.values and lacks.get(pane):
        raise table.error("pane", f"{trace.file} has nothing to show in the pane '{pane}'")
    goal = bool(table.choice("goal", ["no-faults"], ""))
    return Page(text, pane, pipeline, module, step, select, ask, goal)


def _step_after(page: Page) -> int:
    """Return the step on which a page ends. A page with a question ends on the answering step."""
    return page.step if page.ask is None else page.step + 1


def _named(table: Table, key: str, trace: Trace) -> Named | None:
    if key not in table.values:
        return None
    name = table.get(key, str)
    if not (named := find_named(trace, name)):
        known = listed(known_names(trace), 12)
        raise table.error(key, f"{trace.file} has no resource '{name}'; it has {known or 'none'}")
    return named


def _step(table: Table, trace: Trace) -> int:
    """Find the step that a page names.

    The value is a number, `last`, or a rule's name. Words of a step's title may follow the rule's
    name, and the first step that matches is meant.
    """
    wanted = table.values["step"]
    if isinstance(wanted, int) and 0 <= wanted <= len(trace.steps):
        return wanted
    if wanted == "last":
        return len(trace.steps)
    rule, _, words = str(wanted).partition(" ")
    for number, step in enumerate(trace.steps, 1):
        if step.rule == rule and words in step.title:
            return number
    rules = ", ".join(dict.fromkeys(step.rule for step in trace.steps))
    raise table.error(
        "step",
        f"there is no step '{wanted}'; give 0 to {len(trace.steps)}, last, or one of {rules}",
    )
