"""Draws the source file that the step or the selection is in, with its place marked."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from ....compiler.model.program import Program
from ....compiler.model.span import Span
from ....compiler.trace import Trace
from ..rows import (
    Content,
    Fragment,
    Pick,
    PickKind,
    Row,
    highlighted,
    paragraph,
    visible,
    window,
    wrap,
    wrap_text,
)
from ..view import View

_HLSL = re.compile(
    r"(?P<comment>//.*)|(?P<place>\[\[vk::[^\]]*\]\]|(?:register|layout)\s*\([^)]*\))|(?P<heap>\b\w+DescriptorHeap\b)"
    r"|(?P<keyword>\b(?:cbuffer|struct|namespace|template|typename|void|return|if|else|for|while|const|static|export|groupshared|uniform|buffer|import|in|out|flat)\b|#\w+)"
    r"|(?P<type>\b(?:\w*Buffer|\w*Texture\w+|Sampler\w*State|ParameterBlock|[iu]?(?:sampler|image|texture)(?:\dD|Cube)\w*|[biu]?vec\d|mat\d|(?:float|half|u?int|bool)[\dx]*)\b)"
    r"|(?P<number>\b\d[\w.]*)|(?P<call>\b\w+(?=\())"
)
_MOST_DECLARATIONS = 2000
_PAGE = 1000
"""The pane holds the lines of the page that is in focus, and of the pages before and after it."""
_PREAMBLE = 6
_INDENT = 6
"""How far the later rows of a wrapped line are indented, past the line number."""


def hlsl(view: View, width: int) -> Content:
    program = view.trace.program
    if not program.sources:
        return Content("HLSL", paragraph("This module came without its HLSL.", width, "muted"))
    main, focus = next(iter(program.sources)), _span_in_focus(view)
    if focus and focus.file not in program.sources:
        focus = None
    file = focus.file if focus else main
    lines = _lines(view.trace, file, (focus.line if focus else 0) // _PAGE, width)
    if focus and focus.line in lines:
        text = _text_of(program, file)[focus.line - 1]
        is_selected = not view.following
        marked = _numbered(
            f"{focus.line:>{_digits(program, file)}}", text, width, _columns(focus, text)
        )
        pick = lines[focus.line][0].pick
        lines = lines | {
            focus.line: [Row(line, pick, "changed-line", is_selected, True) for line in marked]
        }
    elif (first := _first_declaration(program, file)) > _PREAMBLE:
        # With nothing in focus, a licence at the top makes way for the declarations.
        lines = {
            number: rows if number < first else [row._replace(anchor=True) for row in rows]
            for number, rows in lines.items()
        }
    title = [program.language.name]
    title += [os.path.basename(file)] if len(program.sources) > 1 else []
    title += ["as it was before the edits"] if program.is_edited else []
    return Content(" · ".join(title), [row for rows in lines.values() for row in rows])


def _span_in_focus(view: View) -> Span | None:
    """Return the place in the source of the lookup, the node or the resource that is in focus."""
    graph = view.trace.graph if view.selection.shown is not None and not view.following else None
    if graph and (related := graph.node(view.selection.shown)):
        return related.span
    if (view.selection.is_direct or view.following) and (node := view.node_in_focus):
        if (index := node.index) and (depth := view.selection.call) and not view.following:
            return index.via[depth].span if depth < len(index.via) else index.subscript
        if span := node.index.span if node.index else node.span:
            return span
    resource = view.resource_in_focus
    return None if resource is None else _declared_at(view.trace.program, resource)


def _declared_at(program: Program, resource: int) -> Span | None:
    declaration = program.declarations[resource]
    if declaration.written:
        return declaration.written.span
    return declaration.span if program.is_source or program.ir is None else None


def _columns(span: Span, text: str) -> range:
    """Return the characters of a span's first line that belong to the span."""
    end = span.end_column - 1 if span.end_line == span.line else len(text)
    return range(span.column - 1, end) if span.column else range(0)


@lru_cache(maxsize=64)
def _text_of(program: Program, file: str) -> list[str]:
    return program.sources[file].rstrip().split("\n")


def _digits(program: Program, file: str) -> int:
    return len(str(len(_text_of(program, file))))


@lru_cache(maxsize=64)
def _declarations(program: Program, file: str) -> dict[int, Pick]:
    """Return the resource that each line of a file declares."""
    spans = {
        id: _declared_at(program, id) for id in islice(program.declarations, _MOST_DECLARATIONS)
    }
    return {
        span.line: Pick(PickKind.RESOURCE, id)
        for id, span in reversed(spans.items())
        if span and span.file == file
    }


def _first_declaration(program: Program, file: str) -> int:
    return min(_declarations(program, file), default=0)


@lru_cache(maxsize=32)
def _lines(trace: Trace, file: str, page: int, width: int) -> dict[int, list[Row]]:
    """Return the rows of each line. Choosing a line selects its lookup, or else its resource."""
    program = trace.program
    picks = _declarations(program, file) | {
        lookup.span.line: Pick(PickKind.STATEMENT, lookup.handle.id)
        for lookup in reversed(trace.shown_lookups)
        if lookup.span and lookup.span.file == file
    }
    texts, digits = _text_of(program, file), _digits(program, file)
    rows = {}
    for index in window(len(texts), page * _PAGE + _PAGE // 2, 3 * _PAGE):
        number, text = f"{index + 1:>{digits}}", texts[index]
        rows[index + 1] = [
            Row(_SourceRow(number, text, width, row), picks.get(index + 1))
            for row in range(_height(number, text, width))
        ]
    return rows


class _SourceRow(Sequence[Fragment]):
    """One row of a wrapped source line. It is highlighted only if it is shown, as most are not."""

    def __init__(self, number: str, line: str, width: int, row: int):
        self._number, self._line, self._width, self._row = number, line, width, row

    @cached_property
    def _fragments(self) -> list[Fragment]:
        return _numbered(self._number, self._line, self._width)[self._row]

    def __getitem__(self, index: Any) -> Any:
        return self._fragments[index]

    def __iter__(self) -> Iterator[Fragment]:
        return iter(self._fragments)

    def __len__(self) -> int:
        return len(self._fragments)


def _height(number: str, line: str, width: int) -> int:
    """Return how many rows `_numbered` makes of a line that is not in focus."""
    return len(wrap_text(visible(f"{number}  {line.rstrip()}"), width, len(number) + _INDENT))


def _numbered(
    number: str, line: str, width: int, marked: range | None = None
) -> list[list[Fragment]]:
    """Highlight and wrap a line. If it is the line in focus, `marked` has the span's characters."""
    line = line.rstrip()
    gutter = [(number, "muted"), ("  " if marked is None else "› ", "accent")]
    if marked:
        before, after = line[: marked.start], line[marked.stop :]
        text = [
            *hlsl_fragments(before),
            (line[marked.start : marked.stop], "match"),
            *hlsl_fragments(after),
        ]
    else:
        text = hlsl_fragments(line)
    return wrap([*gutter, *text], width, len(number) + _INDENT)


def hlsl_fragments(line: str) -> list[Fragment]:
    return highlighted(line, _HLSL)
