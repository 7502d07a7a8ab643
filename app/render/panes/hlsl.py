"""The HLSL that a module comes from, with the declaration in question marked."""

import os
import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from ....compiler.model.program import Program
from ....compiler.model.span import Span
from ..rows import Content, Fragment, Pick, PickKind, Row, highlighted, paragraph, window, wrap
from ..view import View

_HLSL = re.compile(
    r"(?P<comment>//.*)|(?P<place>\[\[vk::[^\]]*\]\]|register\([^)]*\))|(?P<heap>\b\w+DescriptorHeap\b)"
    r"|(?P<keyword>\b(?:cbuffer|struct|namespace|void|return|if|else|for|while|const|static|export|groupshared)\b|#\w+)"
    r"|(?P<type>\b(?:\w*Buffer|\w*Texture\w+|Sampler\w*State|(?:float|half|u?int|bool)[\dx]*)\b)"
    r"|(?P<number>\b\d[\w.]*)|(?P<call>\b\w+(?=\())"
)
_MOST_LINES = 200
_PREAMBLE = 6


def hlsl(view: View, width: int) -> Content:
    program, code = view.trace.program, view.trace.code
    if program.hlsl is None:
        return Content("HLSL", paragraph("This module came without its HLSL.", width, "muted"))
    lines = program.hlsl.text.rstrip().split("\n")

    def line_of(resource: int | None) -> int | None:
        if resource is not None and program.is_source:
            return program.line(resource)
        written = None if resource is None else program.declarations[resource].written
        return written.span.main_line if written else None

    declared = {line_of(id): id for id in reversed(list(islice(program.declarations, _MOST_LINES)))}
    created = code.resource_of(view.statement_in_focus) if code else None
    subject = view.resource_in_focus if created is None else created
    focus = line_of(subject)
    if program.is_source and (statement := view.selection.statement) is not None and code:
        span = program.statement_span(code.history.anchor(statement))
        focus = span.main_line if span else focus
    chosen = line_of(view.selection.resource)
    # With nothing in focus, a licence at the top makes way for the declarations.
    first = min(filter(None, declared), default=0)
    in_view = range(first, len(lines) + 1) if first > _PREAMBLE else range(0)
    in_view = range(focus, focus + 1) if focus else in_view
    included = _included(program)
    digits, rows = len(str(len(lines))), []
    for at in window(len(lines), focus or 0, 10 * _MOST_LINES):
        number, below = at + 1, included.get(at + 1, {})
        pick = Pick(PickKind.RESOURCE, declared[number]) if number in declared else None
        is_focus = number == focus and not any(subject in own for own in below.values())
        row = Row((), pick, "", number == chosen, number in in_view)
        if below:
            row = Row(anchor=row.anchor and (is_focus or not focus))
        rows += _line_rows(row, f"{number:>{digits}}", is_focus, lines[at], width)
        for own, ids in below.items():
            text = f"  {own.text.strip()}  // {os.path.basename(own.file)}:{own.line}"
            pick = Pick(PickKind.RESOURCE, ids[0]) if ids else None
            is_focus = number == focus and subject in ids
            row = Row((), pick, "", view.selection.resource in ids, is_focus)
            rows += _line_rows(row, " " * digits, is_focus, text, width)
    return Content("HLSL · as it was before the edits" if program.is_edited else "HLSL", rows)


@lru_cache(maxsize=16)
def _included(program: Program) -> dict[int, dict[Span, list[int]]]:
    """For each `#include`, the declarations that it brings, each with its resources."""
    found: dict[int, dict[Span, list[int]]] = defaultdict(dict)
    for variable in program.hlsl.variables if program.hlsl else ():
        if variable.span.included_at:
            found[variable.span.included_at][variable.span] = []
    for id, declaration in program.declarations.items():
        if declaration.written and (span := declaration.written.span).included_at:
            found[span.included_at].setdefault(span, []).append(id)
    return found


def _line_rows(row: Row, number: str, marked: bool, line: str, width: int) -> list[Row]:
    tint = "changed-line" if marked else ""
    return [
        row._replace(fragments=own, tint=tint) for own in _numbered(number, marked, line, width)
    ]


@lru_cache(maxsize=4096)
def _numbered(number: str, marked: bool, line: str, width: int) -> list[list[Fragment]]:
    gutter = [(number, "muted"), ("› " if marked else "  ", "accent")]
    return wrap([*gutter, *hlsl_fragments(line.rstrip())], width, len(number) + 6)


def hlsl_fragments(line: str) -> list[Fragment]:
    return highlighted(line, _HLSL)
