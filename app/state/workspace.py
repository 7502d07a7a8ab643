"""A workspace is the open modules with their findings. An edit or a reload makes a new one."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...compiler.checks.finding import Finding
from ...compiler.checks.ignoring import Ignore
from ...compiler.errors import InputError
from ...compiler.fixes.review import check
from ...compiler.graph.lookup_groups import is_bindless
from ...compiler.model.application import Application
from ...compiler.model.change import Change, Fix
from ...compiler.model.compiler import Compiler
from ...compiler.model.permutation import spell_settings
from ...compiler.pipeline import Pipeline
from ...compiler.readers.file import Progress, quietly
from ...compiler.trace import Trace
from ...compiler.tracing import with_compiler
from ..inputs import reopen
from ..render.panes.lookup_table import lookup_table
from ..render.panes.occupancy import sets_height
from ..render.panes.timeline import phases
from .permutations import Permutations, application_for, explain_step, in_permutation

if TYPE_CHECKING:  # Comparing and editing are imported on first use, to speed up the first frame.
    from ...compiler.diff.agreement import Advice
    from ...compiler.diff.layouts import Difference, Side

LARGE = 400_000
"""Above this many characters of IR, work runs in a thread and shows its progress."""


class Comparison(NamedTuple):
    """An older version of a pipeline, with which the Changes pane compares the workspace."""

    title: str
    sides: Sequence["Side | None"]
    """The old version of each stage, or None for a stage that is not compared."""
    findings: Sequence[Finding] | None
    """The findings of the old version, or None if that version is only a saved layout."""
    causes: Sequence[str] = ()
    """Sentences that say why the two versions differ."""


class Workspace(NamedTuple):
    """A checked pipeline, with the edits that led to it and how it differs from an older one."""

    pipeline: Pipeline
    findings: Sequence[Finding]
    severities: Sequence[dict[int, str]]
    """For each stage, maps a resource's ID to its gravest severity, leaving out notes."""
    edits: Sequence[str] = ()
    """The description of each what-if edit, the oldest first."""
    comparison: Comparison | None = None
    differences: Sequence[Sequence["Difference"]] = ()
    """For each stage, how its layout differs from that of `comparison`."""
    unedited: "Workspace | None" = None
    """The workspace before the first edit, or None if there are no edits."""
    advice: Sequence["Advice"] = ()
    """In a comparison between two compilers, what would make them agree."""
    changes: Sequence[Sequence[tuple[Trace, Change]]] = ()
    """For each of `edits`, its changes, each with the stage's trace from before the edit."""
    ignores: Sequence[Ignore] = ()
    permutations: Permutations = Permutations()

    @property
    def traces(self) -> Sequence[Trace]:
        return self.pipeline.traces

    @property
    def application(self) -> Application | None:
        return self.pipeline.application

    @property
    def as_read(self) -> "Workspace":
        """This workspace without its edits."""
        return self.unedited or self

    @property
    def has_sides(self) -> bool:
        """Return whether there are other stages, or an application's layout, to check against."""
        return len(self.traces) > 1 or bool(self.pipeline.applications)

    @property
    def annotations(self) -> list[str]:
        """The advice in words. Stages that share a header share its advice."""
        return list(dict.fromkeys(advice.instruction for advice in self.advice))

    @property
    def can_agree(self) -> bool:
        return any(advice.changes for advice in self.advice)

    @property
    def edited_applications(self) -> list[tuple[Application, Application]]:
        """Each layout or root signature that the edits changed, as it was read and as it is now."""
        if self.unedited is None:
            return []
        read = self.unedited.pipeline
        pairs = (
            (read.application_of(stage, entry), self.pipeline.application_of(stage, entry))
            for stage, entry in self.pipeline.entries()
        )
        return [(old, new) for old, new in dict.fromkeys(pairs) if old and new and old is not new]

    @property
    def edited_flags(self) -> list[str]:
        """Each distinct line of DXC's flags that the edits changed."""
        pairs = zip(self.as_read.traces, self.traces, strict=True)
        return list(
            dict.fromkeys(
                " ".join(words)
                for old, new in pairs
                if (words := new.program.options.dxc.words) != old.program.options.dxc.words
            )
        )

    @property
    def is_large(self) -> bool:
        return (
            sum(len(trace.code.history.module.text) for trace in self.traces if trace.code) > LARGE
        )

    def compared_with(self, comparison: Comparison) -> "Workspace":
        from ...compiler.diff.agreement import advice_to_agree
        from ...compiler.diff.layouts import compilers_differ, diff

        pairs = zip(comparison.sides, self.traces, strict=True)
        differences = [[] if old is None or old is new else diff(old, new) for old, new in pairs]
        advice = [
            advice
            for old, new in zip(comparison.sides, self.traces, strict=True)
            if old is not None and compilers_differ(old, new)
            for advice in advice_to_agree(old, new)
        ]
        return self._replace(comparison=comparison, differences=differences, advice=advice)

    def against(self, stage: int, title: str, side: "Side") -> "Workspace":
        """Compare one stage with another file or a saved layout, which `title` names."""
        sides = [side if index == stage else None for index in range(len(self.traces))]
        findings = check(Pipeline([side])) if isinstance(side, Trace) and len(sides) == 1 else None
        return self.compared_with(Comparison(f"since {title}", sides, findings))

    def edited(self, description: str, changes: Sequence[tuple[int, Change]]) -> "Workspace":
        return self.fixed(Fix([description], changes))

    def fixed(self, fix: Fix) -> "Workspace":
        """Make all of a fix as one edit: in the shaders, in their flags and in the application."""
        from ...compiler.fixes.whatif import with_fix

        changes = [(self.traces[stage], change) for stage, change in fix.changes]
        edited = self._after(with_fix(self.pipeline, fix), {"; ".join(fix.instructions): changes})
        return edited.compared_with(self._comparison_with_read("what if"))

    def agreed(self) -> "Workspace":
        """Follow the advice under both compilers, and compare the two again."""
        from ...compiler.fixes.whatif import what_if

        assert self.comparison, "the advice comes from a comparison"
        edits: dict[str, list[tuple[Trace, Change]]] = {}
        by_trace: dict[Trace, list[Change]] = {}
        for advice in self.advice:
            for trace, change in advice.changes:
                edits.setdefault(advice.instruction, []).append((trace, change))
                by_trace.setdefault(trace, []).append(change)
        after = {trace: what_if(trace, changes) for trace, changes in by_trace.items()}
        traces = [after.get(trace, trace) for trace in self.traces]
        sides = [
            after.get(side, side) if isinstance(side, Trace) else side
            for side in self.comparison.sides
        ]
        edited = self._after(self.pipeline.changed(traces, {}), edits)
        return edited.compared_with(Comparison(self.comparison.title, sides, self.findings))

    def _after(
        self, pipeline: Pipeline, edits: Mapping[str, Sequence[tuple[Trace, Change]]]
    ) -> "Workspace":
        """Return the workspace of an edited pipeline. `edits` has each description's changes."""
        return _checked(pipeline, quietly, self.ignores)._replace(
            permutations=self.permutations,
            edits=(*self.edits, *edits),
            changes=(*self.changes, *edits.values()),
            unedited=self.as_read,
        )

    def rebound(self, requests: Sequence[str]) -> "Workspace":
        """Apply the command line's `--bind` requests as one edit, which the user can undo."""
        if not requests:
            return self
        from ...compiler.fixes.whatif import bind_changes

        return self.edited(f"--bind {', '.join(requests)}", bind_changes(self.traces, requests))

    def reloaded(
        self, traces: Sequence[Trace], application: Application | None = None
    ) -> "Workspace":
        return self._reopened(traces, application).compared_with(
            self._comparison_with_read("since the file changed")
        )

    def switched(self, compiler: Compiler, may_run_clang: bool) -> "Workspace":
        """Number every HLSL stage by another compiler's rules. The edits are left out."""
        read = self.as_read
        traces = list(read.traces)
        for stage, trace in enumerate(traces):
            options = with_compiler(trace.program, compiler)
            if trace.program.is_source and not may_run_clang:
                options = options._replace(outline=True)
            traces[stage] = reopen(trace, options) if trace.program.hlsl else trace
        before = next(trace.program for trace in read.traces if trace.program.hlsl).compiler
        title = f"from {before and before.title} to {compiler.title}"
        return self._reopened(traces).compared_with(self._comparison_with_read(title))

    def permuted(self) -> "Workspace":
        """Go to the next permutation that can be read, without the edits. Raises `InputError`."""
        read, old = self.as_read, self.permutations.current
        skipped: list[str] = []
        errors: list[InputError] = []
        for permutations in read.permutations.later():
            new = permutations.current
            try:
                traces = [in_permutation(trace, new) for trace in read.traces]
                workspace = read._reopened(traces, application_for(read.application, traces[0]))
            except InputError as error:
                errors.append(error)
                skipped.append(f"{spell_settings(new)} was skipped: {error}.")
                continue
            title = f"from {spell_settings(old)} to {spell_settings(new)}"
            causes = [*explain_step(old, new, traces), *skipped[:1]]
            if len(skipped) > 1:
                causes.append(f"In all, {len(skipped):,} permutations were skipped.")
            comparison = self._comparison_with_read(title)._replace(causes=causes)
            return workspace._replace(permutations=permutations).compared_with(comparison)
        raise errors[0]

    def _reopened(
        self, traces: Sequence[Trace], application: Application | None = None
    ) -> "Workspace":
        """Check other traces under this workspace's settings. The result has no edits."""
        application = application or self.as_read.application
        opened = open_workspace(traces, quietly, application, self.ignores)
        return opened._replace(permutations=self.permutations)

    def _comparison_with_read(self, title: str) -> Comparison:
        return Comparison(title, self.as_read.traces, self.as_read.findings)


def open_workspace(
    traces: Sequence[Trace],
    progress: Progress = quietly,
    application: Application | None = None,
    ignores: Sequence[Ignore] = (),
) -> Workspace:
    return _checked(Pipeline(traces, application), progress, ignores)


def _checked(pipeline: Pipeline, progress: Progress, ignores: Sequence[Ignore]) -> Workspace:
    """Run the checks and build the panes' indexes now, so that no key press has to wait."""
    progress("Checking")
    traces = pipeline.traces
    findings = check(pipeline, ignores)
    severities: list[dict[int, str]] = [{} for _ in traces]
    for finding in reversed(findings):
        for location in finding.locations:
            if finding.is_fault and location.resource is not None:
                severities[location.stage][location.resource] = finding.severity
    progress("Laying out")
    for trace in traces:
        phases(trace)
        sets_height(trace)
        if trace.code:
            trace.code.build_indexes()
        if is_bindless(trace):
            lookup_table(trace)
    return Workspace(pipeline, findings, severities, ignores=ignores)
