"""Draws the sets of a captured pipeline: what it needs, and what is bound around each call."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....compiler.model.capture.compatibility import Problem, SetFault
from ....compiler.model.capture.history import CallHistory
from ....compiler.model.capture.steps import (
    CallStep,
    Drawn,
    PipelineLayoutCreated,
    SetLayoutCreated,
    SetsBound,
)
from ....compiler.model.capture.values import BoundSet, LayoutBinding, SetLayout, bound_at
from ....compiler.model.capture.wording import (
    binding_words,
    compare_conflict,
    compare_fault,
    content_label,
    range_text,
)
from ....compiler.model.resource import Resource
from ....compiler.trace import Trace
from ..frame import columns
from ..rows import Content, Fragment, Pick, PickKind, Row, fit, folded, paragraph, widest, wrap
from ..side_by_side import side_by_side_rows
from ..view import MARKS, View

_NUMBER = 8
"""The cells of the first column, which has a set's or a binding's number."""
_MOST_BINDINGS = 24
_SPARE_ROWS = 9
"""The rows for push constants, and for the reason why a set is at fault."""
_INDENT: Fragment = " " * _NUMBER, ""
_VERDICTS = {
    Problem.NEVER_BOUND: "not bound",
    Problem.NULL_BOUND: "not bound",
    Problem.DISTURBED: "not bound",
    Problem.WRONG_SET: "wrong set",
    Problem.WRONG_LAYOUT: "bound with another layout",
}


class StageMarks(NamedTuple):
    """A stage of the pipeline, with the severity of each of its resources that has a fault."""

    trace: Trace
    severities: Mapping[int, str]


class _User(NamedTuple):
    """A resource of one stage that uses a binding."""

    stage: int
    resource: Resource
    severity: str


def bound_sets(
    view: View, history: CallHistory, stages: Sequence[StageMarks], width: int
) -> Content:
    table = _SetTable(view, history, stages, width)
    rows = [*table.new_layout_rows(), *table.set_rows(), *table.push_constant_rows()]
    nothing = paragraph("This pipeline uses no descriptor set.", width, "muted")
    return Content("Sets", rows or nothing, table.heading())


def bound_sets_height(history: CallHistory) -> int:
    """Return a number of rows that suits most steps, so that the pane keeps one height."""
    layouts = [layout for layout in history.layout.sets if layout]
    bindings = sum(min(len(layout.bindings), _MOST_BINDINGS) for layout in layouts)
    return len(layouts) + bindings + _SPARE_ROWS


class _SetTable:
    """Draws the table of a captured pipeline's descriptor sets at one step.

    A set's row shows its layout and what is bound. Its bindings follow, with their resources.
    """

    def __init__(self, view: View, history: CallHistory, stages: Sequence[StageMarks], width: int):
        self._view, self._stages, self._width = view, stages, width
        self._done = history.steps[: view.shown_step]
        self._step: CallStep | None = self._done[-1] if self._done else None
        created = [step.layout for step in self._done if isinstance(step, PipelineLayoutCreated)]
        self._numbered = {part for layout in created for part in layout.sets}
        self._layout = history.layout if history.layout in created else None
        self._is_judged = view.shown_step >= (history.step_of(history.pipeline) or 0)
        self._users: dict[int, dict[int, list[_User]]] = {}
        for stage, (trace, severities) in enumerate(stages):
            for resource in trace.resources.values():
                if resource.used and (place := resource.place):
                    users = self._users.setdefault(place.set, {}).setdefault(place.binding, [])
                    users.append(_User(stage, resource, severities.get(resource.id, "")))
        names = [user.resource.label for user in self._all_users()]
        names += [part.label for part in history.layout.sets if part]
        contents = [content_label(bound) for step in history.steps for bound in step.after]
        third = max((width - _NUMBER) // 3, 1)
        self._name_width = min(max(widest(names), len("no layout yet")) + 4, third)
        self._content_width = min(max(widest(contents), len("nothing")) + 6, third)

    def _all_users(self) -> list[_User]:
        by_binding = (users for bindings in self._users.values() for users in bindings.values())
        return [user for users in by_binding for user in users]

    @property
    def _is_binding(self) -> bool:
        """Whether the steps have passed from creating objects to recording commands."""
        return self._step is not None and self._step.phase != "Create"

    def heading(self) -> list[Fragment]:
        before = _NUMBER + self._name_width + 2
        bound = [(before, "before"), (before + self._content_width, "after")]
        return columns((_NUMBER + 2, "needs"), *(bound if self._is_binding else ()))

    def new_layout_rows(self) -> list[Row]:
        """Draw the set layouts that exist but are in no pipeline layout yet, the newest in full."""
        if self._is_binding:
            return []
        rows: list[Row] = []
        for step in self._done:
            if isinstance(step, SetLayoutCreated) and step.layout not in self._numbered:
                is_new = step is self._step
                sign, role = ("+", "added") if is_new else (" ", "")
                label = f"{sign} {step.layout.label}", role
                note = "  has no set number yet", "muted"
                rows.append(
                    Row([(f"{'set ?':<{_NUMBER - 2}}", "muted"), label, note], anchor=is_new)
                )
                if is_new:
                    rows += self._binding_rows(step.layout, {})
        return [*rows, Row()] if rows else []

    def set_rows(self) -> list[Row]:
        step = self._step
        numbers = {*self._users, *range(len(self._layout.sets) if self._layout else 0)}
        numbers.update(range(len(step.after)) if step else ())
        rows: list[Row] = []
        for number in sorted(numbers):
            layout = self._layout.set_layout(number) if self._layout else None
            rows += self._set_head(number, layout)
            rows += self._explanation(number) or self._binding_rows(
                layout, self._users.get(number, {})
            )
        return rows

    def _set_head(self, number: int, layout: SetLayout | None) -> list[Row]:
        step = self._step
        if layout:
            is_new = isinstance(step, PipelineLayoutCreated) and step.layout is self._layout
            needs = (f"+ {layout.label}", "added") if is_new else (f"  {layout.label}", "type")
        elif self._layout:
            is_fault = number in self._users and self._is_judged
            needs = ("✗ no such set", "error") if is_fault else ("  no such set", "muted")
        else:
            needs = "  no layout yet", "muted"
        fragments = [
            *fit([(f"set {number}", "title")], _NUMBER - 2),
            *fit([needs], self._name_width),
        ]
        if step is None or not self._is_binding:
            return [Row(fragments)]
        before, after = bound_at(step.before, number), bound_at(step.after, number)
        fragments += fit([_content(before, False)], self._content_width)
        fragments += [_content(after, after is not before), *self._verdict(number, after)]
        is_subject = after is not before or self._fault(number) is not None
        tint = "changed-line" if after is not before else ""
        lines = wrap(fragments, self._width, _NUMBER)
        return [Row(line, tint=tint, anchor=is_subject) for line in lines]

    def _fault(self, number: int) -> SetFault | None:
        faults = self._step.faults if isinstance(self._step, Drawn) else ()
        return next(
            (fault for fault in faults if number in (fault.number, fault.swapped_with)), None
        )

    def _verdict(self, number: int, bound: BoundSet | None) -> list[Fragment]:
        if fault := self._fault(number):
            words = "swapped" if fault.swapped_with is not None else _VERDICTS[fault.problem]
            return [(f"  ✗ {words}", "error")]
        if isinstance(self._step, Drawn) and self._layout and self._layout.set_layout(number):
            return [("  ✓", "ok") if number in self._users else ("  not used", "muted")]
        return [("  disturbed", "removed")] if bound and bound.disturbance else []

    def _explanation(self, number: int) -> list[Row]:
        """Show what conflicts, if this step disturbs the set or finds the set to be at fault."""
        step, fault = self._step, self._fault(number)
        if isinstance(step, SetsBound) and number in step.disturbed:
            rows = paragraph(step.disturbance_reason(number), self._width, "", [_INDENT])
            conflict = step.conflict(number)
            comparison = compare_conflict(conflict) if conflict else None
        elif fault and fault.number == number and self._layout:
            rows, comparison = [], compare_fault(self._layout, fault)
        else:
            return []
        return rows + (side_by_side_rows(comparison, self._width, [_INDENT]) if comparison else [])

    def _binding_rows(
        self, layout: SetLayout | None, users: Mapping[int, Sequence[_User]]
    ) -> list[Row]:
        bindings = {binding.binding: binding for binding in layout.bindings} if layout else {}
        numbers = sorted({*bindings, *users}, key=lambda number: self._rank(users.get(number, ())))
        rows = [
            row
            for number in sorted(numbers[:_MOST_BINDINGS])
            for user in _distinct(users.get(number, ()), self._view.trace, self._stages) or [None]
            for row in self._binding_row(number, bindings.get(number), user)
        ]
        hidden = len(numbers) - _MOST_BINDINGS
        return [*rows, folded(hidden, "binding")] if hidden > 0 else rows

    def _rank(self, users: Sequence[_User]) -> tuple[bool, ...]:
        """Return a binding's sort key, which decides what is shown when not all bindings fit.

        Selected bindings come first, then faulty bindings, then used bindings.
        """
        is_faulty = any(user.severity for user in users)
        return not any(map(self._is_selected, users)), not is_faulty, not users

    def _is_selected(self, user: _User) -> bool:
        is_shown = self._stages[user.stage].trace is self._view.trace
        return is_shown and user.resource.id == self._view.selection.resource

    def _binding_row(
        self, number: int, binding: LayoutBinding | None, user: _User | None
    ) -> list[Row]:
        severity = user.severity if user and self._is_judged else ""
        name = (user.resource.label, severity or "name") if user else ("·", "muted")
        words: list[Fragment] = [(" ".join(binding_words(binding)), "muted")] if binding else []
        if user and not binding:
            words = [(user.resource.type.category, "muted")]
            words += [("  is not in the layout", severity)] if severity else []
        elif user and binding and severity and user.resource.descriptor_type != binding.kind:
            words += [(f"  the shader has {user.resource.type.category}", severity)]
        mark = f"{MARKS[severity]} " if severity else "  ", severity
        fragments = [(f"{number:>{_NUMBER - 3}} ", "place"), *fit([mark, name], self._name_width)]
        pick = Pick(PickKind.RESOURCE, user.resource.id, user.stage) if user else None
        selected = user is not None and self._is_selected(user)
        return [
            Row(line, pick, selected=selected, anchor=selected and not self._view.following)
            for line in wrap(
                [*fragments, ("  ", ""), *words], self._width, _NUMBER + self._name_width
            )
        ]

    def push_constant_rows(self) -> list[Row]:
        blocks = {
            (block.label, block.extent): None
            for trace, _ in self._stages
            for block in trace.program.push_constants
            if block.used
        }
        lines = [[(label, "name"), (f"  needs {extent}", "muted")] for label, extent in blocks]
        for push in self._layout.push_ranges if self._layout else ():
            lines.append([(f"the layout has {range_text(push)}", "muted")])
        rows = [
            Row(part) for line in lines for part in wrap([_INDENT, *line], self._width, _NUMBER)
        ]
        return [Row([("Push constants", "title")]), *rows] if rows else []


def _content(bound: BoundSet | None, has_changed: bool) -> Fragment:
    label = content_label(bound)
    if bound and bound.disturbance:
        return f"- {label}", "removed" if has_changed else "muted"
    if has_changed:
        return f"+ {label}", "added"
    return f"  {label}", "" if bound else "muted"


def _distinct(
    users: Sequence[_User], shown: Trace, stages: Sequence[StageMarks]
) -> list[_User | None]:
    """Keep one user for each resource name, preferring a faulty stage, then the shown stage."""
    ranked = sorted(
        users, key=lambda user: (bool(user.severity), stages[user.stage].trace is shown)
    )
    by_label = {user.resource.label: user for user in ranked}
    return [by_label[label] for label in sorted(by_label)]
