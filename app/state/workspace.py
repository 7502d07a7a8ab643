"""A workspace is the open modules with their findings. An edit or a reload makes a new one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...compiler.checks.finding import Finding, Severity
from ...compiler.checks.ignoring import Ignore
from ...compiler.fixes.review import check
from ...compiler.graph.lookup_groups import is_bindless
from ...compiler.model.application import Application
from ...compiler.model.change import Change
from ...compiler.model.compiler import Compiler
from ...compiler.pipeline import Pipeline
from ...compiler.readers.file import Progress, quietly
from ...compiler.trace import Trace
from ...compiler.tracing import with_compiler
from ..inputs import reopen
from ..render.panes.lookup_table import lookup_table
from ..render.panes.occupancy import sets_height
from ..render.panes.timeline import phases

if TYPE_CHECKING:  # Comparing and editing are imported on first use, to speed up the first frame.
    from ...compiler.diff.layouts import Difference, Side

LARGE = 400_000
"""Above this many characters of IR, work runs in a thread and shows its progress."""


class Comparison(NamedTuple):
    title: str
    sides: Sequence["Side | None"]
    """The old version of each stage, or None for a stage that is not compared."""
    findings: Sequence[Finding] | None
    """The findings of the old version, or None if that version is only a saved layout."""


class Workspace(NamedTuple):
    pipeline: Pipeline
    findings: Sequence[Finding]
    severities: Sequence[dict[int, str]]
    """For each stage, maps a resource's ID to its gravest severity, leaving out notes."""
    edits: Sequence[str] = ()
    comparison: Comparison | None = None
    differences: Sequence[Sequence["Difference"]] = ()
    unedited: "Workspace | None" = None
    annotations: Sequence[str] = ()
    """In a comparison between two compilers, the annotations that would make them agree."""
    changes: Sequence[Sequence[tuple[Trace, Change]]] = ()
    """For each of `edits`, its changes, each with the stage's trace from before the edit."""
    ignores: Sequence[Ignore] = ()

    @property
    def traces(self) -> Sequence[Trace]:
        return self.pipeline.traces

    @property
    def application(self) -> Application | None:
        return self.pipeline.application

    @property
    def has_sides(self) -> bool:
        """Return whether there are other stages, or an application's layout, to check against."""
        return len(self.traces) > 1 or bool(self.pipeline.applications)

    @property
    def is_large(self) -> bool:
        return (
            sum(len(trace.code.history.module.text) for trace in self.traces if trace.code) > LARGE
        )

    def compared_with(self, comparison: Comparison) -> "Workspace":
        from ...compiler.diff.agreement import annotations_to_agree
        from ...compiler.diff.layouts import compilers_differ, diff

        pairs = zip(comparison.sides, self.traces, strict=True)
        differences = [[] if old is None or old is new else diff(old, new) for old, new in pairs]
        annotations = [
            line
            for old, new in zip(comparison.sides, self.traces, strict=True)
            if old is not None and compilers_differ(old, new)
            for line in annotations_to_agree(old, new)
        ]
        return self._replace(
            comparison=comparison,
            differences=differences,
            annotations=list(dict.fromkeys(annotations)),
        )

    def against(self, stage: int, title: str, side: "Side") -> "Workspace":
        sides = [side if index == stage else None for index in range(len(self.traces))]
        findings = check(Pipeline([side])) if isinstance(side, Trace) and len(sides) == 1 else None
        return self.compared_with(Comparison(f"since {title}", sides, findings))

    def edited(self, description: str, changes: Sequence[tuple[int, Change]]) -> "Workspace":
        from ...compiler.fixes.whatif import what_if_each

        traces = what_if_each(self.traces, changes)
        edited = self._with(traces)._replace(
            edits=(*self.edits, description),
            changes=(*self.changes, [(self.traces[stage], change) for stage, change in changes]),
            unedited=self.unedited or self,
        )
        return edited.compared_with(self._as_read("what if"))

    def rebound(self, requests: Sequence[str]) -> "Workspace":
        """Apply the command line's `--bind` requests as one edit, which the user can undo."""
        if not requests:
            return self
        from ...compiler.fixes.whatif import bind_changes

        return self.edited(f"--bind {', '.join(requests)}", bind_changes(self.traces, requests))

    def reloaded(
        self, traces: Sequence[Trace], application: Application | None = None
    ) -> "Workspace":
        return self._with(traces, application).compared_with(
            self._as_read("since the file changed")
        )

    def switched(self, compiler: Compiler, may_run_clang: bool) -> "Workspace":
        """Number every HLSL stage by another compiler's rules. The edits are left out."""
        read = self.unedited or self
        traces = list(read.traces)
        for stage, trace in enumerate(traces):
            options = with_compiler(trace.program, compiler)
            if trace.program.is_source and not may_run_clang:
                options = options._replace(outline=True)
            traces[stage] = reopen(trace, options) if trace.program.hlsl else trace
        before = next(trace.program for trace in read.traces if trace.program.hlsl).compiler
        title = f"from {before and before.title} to {compiler.title}"
        return self._with(traces).compared_with(self._as_read(title))

    def _with(self, traces: Sequence[Trace], application: Application | None = None) -> "Workspace":
        return open_workspace(traces, quietly, application or self.application, self.ignores)

    def _as_read(self, title: str) -> Comparison:
        read = self.unedited or self
        return Comparison(title, read.traces, read.findings)


def open_workspace(
    traces: Sequence[Trace],
    progress: Progress = quietly,
    application: Application | None = None,
    ignores: Sequence[Ignore] = (),
) -> Workspace:
    """Run the checks and build the panes' indexes now, so that no key press has to wait."""
    progress("Checking")
    pipeline = Pipeline(traces, application)
    findings = check(pipeline, ignores)
    severities: list[dict[int, str]] = [{} for _ in traces]
    for finding in reversed(findings):
        for location in finding.locations if finding.severity != Severity.NOTE else ():
            if location.resource is not None:
                severities[location.stage][location.resource] = finding.severity
    progress("Laying out")
    for trace in traces:
        for index in (phases, sets_height):
            index(trace)
        if trace.code:
            trace.code.build_indexes()
        if is_bindless(trace):
            lookup_table(trace)
    return Workspace(pipeline, findings, severities, ignores=ignores)
