"""Draws the IR at a step, with that step's diff. A statement is drawn only when it is asked for."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import chain

from ....compiler.dataflow.graph import WITHOUT_STATEMENT
from ....compiler.ir.edits import History
from ....compiler.ir.tokens import skeleton
from ....compiler.lowering.code import Code
from ....compiler.lowering.operand_labels import LABELS
from ..ir_text import coloured, one_line
from ..rows import Content, Fragment, Fragments, Pick, PickKind, Row, fit, folded, plain, wrap
from ..view import View

_SIGNS = {"-": "removed", "+": "added", " ": "muted"}


class IrListing:
    """The IR of a view. A statement is addressed by its position in `History.order`."""

    def __init__(self, view: View, width: int):
        self.view = view
        self.history: History = view.code.history_at(view.shown_step)
        self._width = width
        self._digits = len(str(self.history.module.lines[-1]))
        self._is_steppable = self.history is view.code.history
        """This is False while the listing shows clang's unoptimized IR, which no step edits."""
        program = view.trace.program
        self._as_read = program.ir.lines if program.ir and self._is_steppable else ()
        self._subjects = set(view.subjects[:200] if self._is_steppable else ())
        edits = view.code.edits(view.step) if self._is_steppable else ()
        self.edited = list(dict.fromkeys(edit.id for edit in edits))

    def __len__(self) -> int:
        return len(self.history.order)

    @property
    def title(self) -> str:
        view, words = self.view, ["IR"]
        if view.code.unoptimized:
            words.append("optimized" if self._is_steppable else "as read")
        if view.trace.program.is_edited:
            words.append("edited")
        words += [word for word, holds in (("exact", view.exact), ("before", view.before)) if holds]
        return " · ".join(words)

    def position(self, id: int | None) -> int | None:
        """Return where the listing has a statement, or the statement of a node of the graph."""
        if id is not None and id >= WITHOUT_STATEMENT:
            node = self.view.graph.node(id)
            id = node.statement if node else None
        if id is None or not self._is_steppable:
            return None
        function = self.history.module.function_of(id) if id < 0 else None
        return self.history.positions[function.id if function else id]

    def text(self, position: int) -> str:
        view = self.view
        return self.history.text(self.history.order[position], view.shown_step)

    def rows(self, position: int) -> list[Row]:
        view, id = self.view, self.history.order[position]
        old, new = (self.history.text(id, step) for step in (view.previous, view.step))
        if old == new:
            versions = [(" ", new)]
        else:
            versions = [("-", old)] if view.before else [("-", old), ("+", new)]
        line = self.history.module.lines[id] if id == self.history.anchor(id) else None
        pick = Pick(PickKind.STATEMENT, id) if self._is_steppable else None
        selected = self._is_steppable and id == view.selection.statement
        rows = []
        for sign, text in versions:
            tint = "" if sign == " " else f"{_SIGNS[sign]}-line"
            mark = ("›", "accent") if sign == " " and id in self._subjects else (sign, _SIGNS[sign])
            for offset, fragments in _lines(
                text, view.code, view.exact, self._width - self._digits - 3
            ):
                number = "" if line is None or offset is None else self._number(line + offset)
                fragments = _with_match_marked(fragments, view.search) if view.search else fragments
                gutter = [(f"{number:>{self._digits}} ", "muted"), mark, (" ", "")]
                rows.append(Row([*gutter, *fragments], pick, tint, selected))
        return rows

    def _number(self, line: int) -> int | str:
        """Return a line's number in the file as read, or an empty string for an added line."""
        if not self._as_read:
            return line
        is_added = line > 1 and self._as_read[line - 2] == self._as_read[line - 1]
        return "" if is_added else self._as_read[line - 1]

    @property
    def last_line(self) -> int:
        return self._as_read[-1] if self._as_read else max(self.history.module.lines[-1] - 1, 1)

    def statement_at(self, line: int) -> int:
        """Return the statement on a line of the file as read."""
        starts = self.history.module.lines
        edited_line = bisect_left(self._as_read, line) + 1 if self._as_read else line
        return min(bisect_right(starts, edited_line), len(starts) - 1) - 1

    def walk(self, start: int, direction: int = 1) -> range:
        """Return the positions from `start` to the end of the listing that `direction` leads to."""
        return range(start, len(self) if direction > 0 else -1, direction)

    def elsewhere(self, shown: range, most: int) -> list[Row]:
        """Return a row for each of the step's edits that lies outside the positions in `shown`."""
        hidden = [self.history.positions[id] for id in self.edited]
        hidden = sorted(position for position in hidden if position not in shown)
        rows = []
        for position in hidden if len(hidden) <= most else hidden[: most - 1]:
            if statement_rows := self.rows(position):
                first = next(
                    (row for row in statement_rows if row.tint == "added-line"), statement_rows[0]
                )
                arrow = "↑" if position < shown.start else "↓"
                cut = "…" if sum(row.tint == first.tint for row in statement_rows) > 1 else ""
                fragments = [
                    (f"{arrow:>{self._digits}} ", "muted"),
                    *first.fragments[1:],
                    (cut, "muted"),
                ]
                rows.append(first._replace(fragments=fit(fragments, self._width)))
        return rows + ([folded(len(hidden) - len(rows), "edit")] if len(hidden) > most else [])

    def find(self, needle: str, start: int, direction: int) -> int | None:
        """Find the next statement with `needle` in its exact or short text, wrapping round."""
        needle = needle.lower()
        restart = 0 if direction > 0 else len(self) - 1
        for position in chain(
            self.walk(start + direction, direction), self.walk(restart, direction)
        ):
            if self._holds(self.history.order[position], needle):
                return position
        return None

    def _holds(self, id: int, needle: str) -> bool:
        view, history = self.view, self.history
        steps = {view.previous, view.shown_step} if id in history.versions else {0}
        for text in filter(None, (history.text(id, step) for step in steps)):
            known = (text + (view.code.describe_handle(id) if self._is_steppable else "")).lower()
            if needle in known:
                return True
            # Shortening is slow, so first see whether the words that it adds could match.
            added = self._vocabulary if "target(" in text or "dx.op" in text else ""
            is_possible = all(word in known or word in added for word in _words(needle))
            if is_possible and needle in plain(one_line(text, view.code)).lower():
                return True
        return False

    @cached_property
    def _vocabulary(self) -> str:
        return " ".join([*LABELS, *self.view.code.handle_types]).lower()


@lru_cache(maxsize=1)
def _words(needle: str) -> list[str]:
    return re.findall(r"\w+", needle)


@lru_cache(maxsize=1024)
def _lines(text: str, code: Code, exact: bool, width: int) -> list[tuple[int | None, Fragments]]:
    """Wrap a statement. Each row comes with the offset of the IR line that it starts, or None."""
    if not text:
        return []
    if exact or not skeleton(text).strip():
        lines = [coloured(line.rstrip("\r")) for line in text.removesuffix("\n").split("\n")]
    else:
        lines = [[("  " if text[0] in " \t" else "", ""), *one_line(text, code)]]
    return [
        (None if part else offset, fragments)
        for offset, line in enumerate(lines)
        for part, fragments in enumerate(wrap(line, width, 6))
    ]


def _with_match_marked(fragments: Fragments, needle: str) -> Fragments:
    """Give the first match of `needle` in the fragments the role "match"."""
    start = plain(fragments).lower().find(needle.lower())
    if start < 0:
        return fragments
    marked: list[Fragment] = []
    for text, role in ((plain([fragment]), fragment[1]) for fragment in fragments):
        low, high = max(start, 0), max(start + len(needle), 0)
        marked += [(text[:low], role), (text[low:high], "match"), (text[high:], role)]
        start -= len(text)
    return marked


def hunks(view: View, width: int, context: int = 2, most: int = 12) -> Content:
    """Draw the statements that the step changed or examined, with a few statements around each."""
    listing = IrListing(view, width)
    ids = [*listing.edited, *(view.subjects if view.current else view.code.handles)]
    centres = [
        position
        for position in map(listing.position, list(dict.fromkeys(ids))[:most])
        if position is not None
    ]
    near = {centre + offset for centre in centres for offset in range(-context, context + 1)}
    rows: list[Row] = []
    for position in sorted(nearby for nearby in near if 0 <= nearby < len(listing)):
        rows += [Row([("  ⋯", "muted")])] if rows and position - 1 not in near else []
        rows += listing.rows(position)
    return Content(listing.title, rows)
