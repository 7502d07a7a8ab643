"""What stands beside the IR: the HLSL that it comes from, and what the backend makes of it."""

import os
import re
from functools import lru_cache

from .ir_text import coloured, one_line
from .rows import (
    Content,
    Pick,
    Row,
    Span,
    highlighted,
    paragraph,
    plain,
    widest,
    width_of,
    window,
    wrap,
)
from .view import View

_HLSL = re.compile(
    r"(?P<comment>//.*)|(?P<place>\[\[vk::[^\]]*\]\]|register\([^)]*\))|(?P<heap>\b\w+DescriptorHeap\b)"
    r"|(?P<keyword>\b(?:cbuffer|struct|namespace|void|return|if|else|for|while|const|static|export|groupshared)\b|#\w+)"
    r"|(?P<type>\b(?:\w*Buffer|\w*Texture\w+|Sampler\w*State|(?:float|half|u?int|bool)[\dx]*)\b)"
    r"|(?P<number>\b\d[\w.]*)|(?P<call>\b\w+(?=\())"
)
_MOST_LINES = 200


def hlsl(view: View, width: int) -> Content:
    trace = view.trace
    lines = trace.source.hlsl.rstrip().split("\n")
    if not trace.source.hlsl:
        return Content("HLSL", paragraph("This module came without its HLSL.", width, "muted"))

    def line_of(handle: int | None) -> int | None:
        declaration = None if handle is None else trace.locator.declaration(handle)
        return declaration.main_line if declaration else None

    declared = {line_of(id): id for id in reversed(trace.resource_ids[:_MOST_LINES])}
    statement = view.statement_in_focus
    focus = line_of(statement if statement in trace.shader.handles else view.resource_in_focus)
    chosen = line_of(view.selection.resource)
    digits, rows = len(str(len(lines))), []
    for at in window(len(lines), focus or 0, 10 * _MOST_LINES):
        number = at + 1
        pick = Pick("resource", declared[number]) if number in declared else None
        for spans in _numbered(f"{number:>{digits}}", number == focus, lines[at], width):
            rows.append(
                Row(
                    spans,
                    pick,
                    "changed-line" * (number == focus),
                    number == chosen,
                    number == focus,
                )
            )
        for own in (
            own for own in trace.source.declarations if own.file and own.main_line == number
        ):
            where = f"  // {os.path.basename(own.file)}:{own.line}"
            rows += map(Row, _numbered(" " * digits, False, f"  {own.text.strip()}{where}", width))
    return Content("HLSL" + " · as it was before the edits" * bool(trace.source.original), rows)


@lru_cache(maxsize=4096)
def _numbered(number: str, marked: bool, line: str, width: int) -> list[list[Span]]:
    gutter = [(number, "muted"), ("› " if marked else "  ", "accent")]
    return wrap([*gutter, *hlsl_spans(line.rstrip())], width, len(number) + 6)


def hlsl_spans(line: str) -> list[Span]:
    return highlighted(line, _HLSL)


def output(view: View, width: int, with_cause: bool = True) -> Content:
    step = view.current
    excerpt = step.excerpt if step else None
    if step is None or excerpt is None:
        others = [number for number, own in enumerate(view.trace.steps, 1) if own.applied.excerpt]
        where = f" Steps from {others[0]:,} to {others[-1]:,} do." if others else ""
        text = f"This step gives no output.{where}"
        return Content("Output", paragraph(text, width, "muted"))
    rows: list[Row] = []
    for id in step.statements[:1] if with_cause else ():
        cause = plain(one_line(view.trace.history.text(id, view.previous), view.trace.shader))
        rows += map(Row, wrap([(f"; {cause}", "comment")], width, 4))
    column = widest(code for code, remark in excerpt.lines if remark)
    for code, remark in excerpt.lines:
        spans = coloured(code)
        note: list[Span] = [(f"  ; {remark}", "comment")] if remark else []
        padding = column - width_of(spans) if column + width_of(note) <= width else 0
        rows += map(Row, wrap([*spans, (" " * padding * bool(note), ""), *note], width, 4))
    return Content(excerpt.title, rows)
