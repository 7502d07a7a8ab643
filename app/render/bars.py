"""Draws the single lines around the panes: the header, the tabs and the footer."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...compiler.checks.finding import Finding, Severity
from ...compiler.trace import Trace
from .reports.basis import basis
from .reports.findings import tally
from .rows import Fragment, Fragments, width_of
from .view import MARKS, View


class Item(NamedTuple):
    """A part of a bar, which may be clickable."""

    fragments: Fragments
    action: str = ""
    """The Textual action that a click on the item runs."""


class Hint(NamedTuple):
    """A key that the footer offers, with its word and the action that a click runs."""

    key: str
    word: str
    action: str


def header(
    view: View, findings: Sequence[Finding] | None, verdict: Fragment, state: str, width: int
) -> list[Item]:
    """Draw the header, shortening its least needed parts until it fits.

    `findings` is None while answers are hidden.
    """
    trace, total = view.trace, len(view.trace.steps)
    name, application = os.path.basename(trace.program.title), trace.program.application
    if application and (calls := application.calls):
        name = calls.name if len(calls.pipeline.stages) == 1 else f"{calls.name} · {name}"
    step: Fragments = [("  step ", "muted"), (f"{view.step:,}", "name"), (f"/{total:,} ", "muted")]
    parts: dict[str, Fragments] = {
        "brand": [(" bindscope ", "brand")],
        "name": [(f" {name}", "name")],
        "target": [(f" · {trace.program.target.title}", "muted")],
        "rules": _rules(basis(trace)),
        "mode": [(f" {state}" if state else "", "changed")],
        "step": step if total else [("  no steps ", "muted")],
        "counts": [] if findings is None else [(" ", ""), *tally(findings), (" ", "")],
        "verdict": [(" ", ""), verdict, (" ", "")],
    }

    def room() -> int:
        return width - width_of(
            [fragment for fragments in parts.values() for fragment in fragments]
        )

    if room() < 12:
        parts["brand"] = [(" ≡ ", "brand")]
    for part, shorter in _shortenings(trace, name, findings, verdict):
        if room() >= 0:
            break
        parts[part] = shorter
    length = min(room() - 1, 40) if total and room() >= 7 else 0
    done = round(view.step / total * (length - 1)) if length else 0
    return [
        Item(parts["brand"], "do('gallery')"),
        Item([*parts["name"], *parts["target"], *parts["rules"], *parts["mode"]]),
        Item(parts["step"], "do('jump')"),
        *_track(done, length, total),
        Item([(" " * max(room() - length, 0), "")]),
        Item(parts["counts"], "do('findings')"),
        Item(parts["verdict"], "do('verdict')"),
    ]


def _shortenings(
    trace: Trace, name: str, findings: Sequence[Finding] | None, verdict: Fragment
) -> Iterator[tuple[str, Fragments]]:
    """Yield shorter forms of the header's parts, starting with those that lose the least."""
    words, role = verdict
    yield "rules", _rules(basis(trace).removesuffix(" rules"))
    brief = "partly checked" if words.endswith("agrees, heap not checked") else words
    yield "verdict", [(f" {brief.partition(',')[0]} ", role)]
    faults = [finding for finding in findings or () if finding.severity != Severity.NOTE]
    if faults:
        yield "counts", [(" ", ""), *tally(faults), (" ", "")]
    if role == "muted":
        yield "verdict", []
    yield from _names(name, 60, 20)
    if faults:
        counts = Counter(fault.severity for fault in faults)
        present = [severity for severity in Severity if counts[severity]]
        yield "counts", [(f"{MARKS[level]}{counts[level]:,} ", level) for level in present]
    if role != "error":
        yield "verdict", []
    yield from _names(name, 19, 14)
    yield "rules", _rules(basis(trace) and trace.numbering.name)
    yield from _names(name, 13, 9)
    yield "rules", []
    yield "target", []


def _rules(words: str) -> Fragments:
    return [(f" · {words}", "accent")] if words else []


def _names(name: str, longest: int, shortest: int) -> Iterator[tuple[str, Fragments]]:
    """Yield ever shorter forms of a name. The start is cut, since the end tells stages apart."""
    for length in range(min(len(name) - 1, longest), shortest - 1, -1):
        yield "name", [(f" …{name[1 - length :]}", "name")]


@lru_cache(maxsize=256)
def _track(done: int, length: int, total: int) -> list[Item]:
    """Draw the progress through `total` steps in `length` cells. A click on a cell goes there."""
    return [
        Item(
            [("●" if cell == done else "━", "accent" if cell <= done else "border")],
            f"go({round(cell / (length - 1) * total)})",
        )
        for cell in range(length)
    ]


def tabs(
    panes: Sequence[tuple[str, str, str]], front: str, shown: Sequence[str], width: int
) -> list[Item]:
    """Draw a tab for each of `panes`, which holds each pane's name, key and title."""
    spare = width - sum(len(key) + len(title) + 1 for _, key, title in panes) - 3
    space = " " if spare >= len(panes) else ""
    pad = " " if spare >= 2 * len(panes) else ""
    items = []
    for name, key, title in panes:
        other = [(f" {key}{space}", "key"), (title + pad, "" if name in shown else "muted")]
        in_front = [(f"{space}[{key}{space}{title}]", "focus")]
        items.append(Item(in_front if name == front else other, f"show('{name}')"))
    return items


def footer(hints: Sequence[Hint], width: int) -> list[Item]:
    """Draw as many hints as fit. The last three hints are always shown."""
    items = [
        Item([(f" {key}", "key"), (f" {word} ", "muted")], action) for key, word, action in hints
    ]
    excess = width_of([fragment for item in items for fragment in item.fragments]) - width
    while len(items) > 3 and excess > 0:
        excess -= width_of(items.pop(-4).fragments)
    return items
