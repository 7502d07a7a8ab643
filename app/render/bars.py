"""The single lines around the panes: the header, the tabs and the footer."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...compiler.checks.finding import Finding
from .reports.basis import basis
from .reports.findings import tally
from .rows import Span, Spans, fit, width_of
from .view import View


class Item(NamedTuple):
    spans: Spans
    action: str = ""
    """What a click on it does."""


class Hint(NamedTuple):
    key: str
    word: str
    action: str


def header(
    view: View, findings: Sequence[Finding] | None, verdict: Span, state: str, width: int
) -> list[Item]:
    """Where room is short, the least needed parts go first. `findings` may be concealed."""
    trace, total = view.trace, len(view.trace.steps)
    name = os.path.basename(trace.program.title)
    brand: list[Span] = [(" bindscope ", "brand")]
    target: list[Span] = [(f" · {trace.program.target.title}", "muted")]
    rules: list[Span] = [(f" · {basis(trace)}", "accent")] if basis(trace) else []
    step: list[Span] = (
        [("  step ", "muted"), (f"{view.step:,}", "name"), (f"/{total:,} ", "muted")]
        if total
        else [("  no steps ", "muted")]
    )
    counts: list[Span] = [] if findings is None else [(" ", ""), *tally(findings)]
    mode = [(f" {state}" if state else "", "changed")]
    said = [("  ", ""), verdict, (" ", "")]

    def room() -> int:
        return width - width_of(
            [*brand, (f" {name}", ""), *target, *rules, *mode, *step, *counts, *said]
        )

    if room() < 12:
        brand = [(" ≡ ", "brand")]
    if room() < 0:
        rules = [(text.removesuffix(" rules"), role) for text, role in rules]
    if room() < 0:
        is_partial = verdict[0].endswith("agrees, heap not checked")
        said[1] = "partly checked" if is_partial else verdict[0].partition(",")[0], verdict[1]
    if room() < 0 and rules:
        counts = counts[:2]
    if room() < 0:
        target = []
    if room() < 0:
        counts = counts[:2]
    title = [(f" {name}", "name")]
    title = fit(title, min(width_of(title), max(width_of(title) + room(), 8)))
    length = min(room() - 1, 40) if total and room() >= 7 else 0
    done = round(view.step / total * (length - 1)) if length else 0
    track = _track(done, length, total)
    gap = Item([(" " * max(room() - length, 0), "")])
    return [
        Item(brand, "do('gallery')"),
        Item([*title, *target, *rules, *mode]),
        Item(step, "do('jump')"),
        *track,
        gap,
        Item(counts, "do('findings')"),
        Item(said, "do('verdict')"),
    ]


@lru_cache(maxsize=256)
def _track(done: int, length: int, total: int) -> list[Item]:
    return [
        Item(
            [("●" if at == done else "━", "accent" if at <= done else "border")],
            f"go({round(at / (length - 1) * total)})",
        )
        for at in range(length)
    ]


def tabs(
    panes: Sequence[tuple[str, str, str]], front: str, shown: Sequence[str], width: int
) -> list[Item]:
    """`panes` has each pane's name, key and title."""
    spare = width - sum(len(key) + len(title) + 1 for _, key, title in panes) - 3
    space = " " if spare >= len(panes) else ""
    pad = " " if spare >= 2 * len(panes) else ""
    items = []
    for name, key, title in panes:
        other = [(f" {key}{space}", "key"), (title + pad, "" if name in shown else "muted")]
        own = [(f"{space}[{key}{space}{title}]", "focus")]
        items.append(Item(own if name == front else other, f"show('{name}')"))
    return items


def footer(hints: Sequence[Hint], width: int) -> list[Item]:
    """The last three hints are always shown."""
    items = [
        Item([(f" {key}", "key"), (f" {word} ", "muted")], action) for key, word, action in hints
    ]
    excess = width_of([span for item in items for span in item.spans]) - width
    while len(items) > 3 and excess > 0:
        excess -= width_of(items.pop(-4).spans)
    return items
