"""Draws the report of `bindscope steps`: every step with its reason, its edits and its output."""

from collections.abc import Iterator

from ....compiler.trace import Trace
from ..ir_text import one_line
from ..panes.output import output
from ..panes.why import introduction
from ..rows import Row, paragraph, prose, wrap
from ..view import View


def step_report(trace: Trace, width: int) -> Iterator[Row]:
    yield from paragraph(introduction(trace), width)
    for number, step in enumerate(trace.steps, 1):
        yield Row()
        yield Row(
            [(f"{number}. ", "muted"), (f"{step.phase}: ", "title"), *prose(step.title, "name")]
        )
        yield from paragraph(step.reason, width, "", [("   ", "")])
        for edit in trace.code.edits(number) if trace.code else ():
            for sign, role, text in (("-", "removed", edit.old), ("+", "added", edit.new)):
                if text:
                    fragments = [(f"   {sign} ", role), *one_line(text, trace.code)]
                    yield from map(Row, wrap(fragments, width, 9))
        if step.excerpt:
            content = output(View(trace, number), width - 5, with_cause=False)
            yield Row([(f"   {content.title}:", "muted")])
            yield from (Row([("     ", ""), *row.fragments]) for row in content.rows)
