"""What `steps` prints: every step, with its reason, its edits and its output."""

from collections.abc import Iterator

from ...compiler.trace import Trace
from .beside import output
from .ir_text import one_line
from .rows import Row, paragraph, prose, wrap
from .view import View
from .why import introduction


def step_report(trace: Trace, width: int) -> Iterator[Row]:
    yield from paragraph(introduction(trace), width)
    for number, step in enumerate(trace.steps, 1):
        yield Row()
        yield Row(
            [(f"{number}. ", "muted"), (f"{step.phase}: ", "title"), *prose(step.title, "name")]
        )
        yield from paragraph(step.reason, width, "", [("   ", "")])
        for edit in step.edits:
            for sign, role, text in (("-", "removed", edit.old), ("+", "added", edit.new)):
                if text:
                    spans = [(f"   {sign} ", role), *one_line(text, trace.shader)]
                    yield from map(Row, wrap(spans, width, 9))
        if step.applied.excerpt:
            content = output(View(trace, number), width - 5, with_cause=False)
            yield Row([(f"   {content.title}:", "muted")])
            yield from (Row([("     ", ""), *row.spans]) for row in content.rows)
