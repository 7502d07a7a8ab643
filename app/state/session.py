"""A session holds all that changes as a user explores: the modules, step and selection."""

from collections.abc import Mapping, Sequence

from ...compiler.checks.finding import Finding
from ...compiler.dataflow.accesses import handles_behind
from ...compiler.dataflow.graph import Dataflow
from ...compiler.graph.explain import lifeline
from ...compiler.graph.lookup_groups import origin_of
from ...compiler.graph.named import Named
from ...compiler.model.resource import Resource
from ...compiler.trace import Trace
from ..render.rows import Pick, PickKind
from ..render.view import Selection, View
from .hide_answers import hide_answers
from .observable import Observable
from .workspace import Workspace

DEPTHS = range(1, 9)
"""The depths to which the user can cut the graph."""
_LONGEST_PATH = 32
_MOST_SEEDS = 8


class Session(Observable):
    """The open workspace with its history of edits, and the view of one of its stages."""

    def __init__(self, workspace: Workspace):
        self.restart(workspace)

    def restart(self, workspace: Workspace) -> None:
        """Start again at step 0 of a workspace, with nothing selected and nothing hidden."""
        self.whole = workspace
        """The workspace with every step and finding."""
        self.workspace = workspace
        """The workspace that the panes may show, which lacks the answers to open questions."""
        self.horizons: Mapping[int, int] = {}
        """For each stage with a question ahead, the last step that may be shown."""
        self.stage = 0
        self.view = View(workspace.traces[0], 0, severities=workspace.severities[0])
        self._step_of_stage: dict[int, int] = {}
        self._undo = [workspace.unedited] if workspace.unedited else []
        self._redo: list[Workspace] = []

    @property
    def trace(self) -> Trace:
        return self.view.trace

    @property
    def selection(self) -> Selection:
        return self.view.selection

    @property
    def finding(self) -> Finding | None:
        """The selected finding."""
        position = self.selection.finding
        return None if position is None else self.workspace.findings[position]

    @property
    def followed(self) -> Finding | None:
        """The selected finding, if the user chose the finding itself and has not stepped since."""
        return self.finding if self.selection.is_of_finding and not self.view.following else None

    @property
    def resource(self) -> Resource | None:
        """The selected resource."""
        id = self.selection.resource
        return None if id is None else self.trace.resources.get(id)

    def go(self, step: int) -> None:
        self.view = self.view._replace(step=self._within_reach(step), following=True)

    def _within_reach(self, step: int) -> int:
        return max(0, min(step, self.horizons.get(self.stage, len(self.trace.steps))))

    def hide_steps_after(self, horizons: Mapping[int, int]) -> None:
        """Hide what later steps decide from every pane. With no horizons, show everything."""
        if horizons == self.horizons:
            return
        self.horizons, self.workspace = horizons, hide_answers(self.whole, horizons)
        self.view = self.view._replace(
            trace=self.workspace.traces[self.stage],
            severities=self.workspace.severities[self.stage],
            step=self._within_reach(self.view.step),
            selection=self._with_its_finding(self.selection),
        )

    def reveal_answers(self) -> None:
        self.hide_steps_after({})

    def switch(self, stage: int) -> None:
        """Show another stage, at the step where it was left."""
        if stage == self.stage:
            return
        self._step_of_stage[self.stage], self.stage = self.view.step, stage
        # The stages of a captured pipeline have the same steps.
        is_shared = self.workspace.pipeline.calls is not None
        self._show(self.view.step if is_shared else self._step_of_stage.get(stage, 0), Selection())

    def clear(self) -> None:
        """Clear the selection and the search."""
        self.view = self.view._replace(selection=Selection(), seeds=(), following=True, search="")

    def pick(self, pick: Pick, recut: bool = True) -> None:
        """Select something. `recut` is off for a move within the graph, which should hold still."""
        match pick.kind:
            case PickKind.STEP:
                self.go(pick.value)
            case PickKind.FINDING:
                self._select_finding(pick.value)
            case PickKind.CALL:
                self._refine(self.selection._replace(shown=None, call=pick.value))
            case PickKind.RELATED:
                self._refine(self.selection._replace(shown=pick.value))
            case _:
                self._select_in_stage(pick, recut)

    def _refine(self, selection: Selection) -> None:
        """Show another part of what is already selected, and leave the graph as it is cut."""
        self.view = self.view._replace(selection=selection, following=False)

    def _select_in_stage(self, pick: Pick, recut: bool) -> None:
        if pick.stage is not None:
            self.switch(pick.stage)
        is_resource = pick.kind == PickKind.RESOURCE
        if is_resource:
            selection = self._resource_selection(pick.value)
        else:
            selection = self._statement_selection(pick.value)
        seeds = self._seeds(selection, is_resource) if recut else self.view.graph_seeds
        selection = self._with_its_finding(selection)
        self.view = self.view._replace(selection=selection, seeds=seeds, following=False)

    def _with_its_finding(self, selection: Selection) -> Selection:
        """Add the gravest finding on the selected statement, or else on the selected resource.

        A finding about the path to one lookup is not about the other lookups of the same array.
        """
        on_resource = None
        for position, finding in enumerate(self.workspace.findings):
            for location in finding.locations:
                if location.stage != self.stage:
                    continue
                if selection.is_direct and location.statement == selection.statement:
                    return selection._replace(finding=position, is_of_finding=False)
                is_same = selection.resource is not None and location.resource == selection.resource
                is_of_other_lookup = selection.is_direct and finding.is_about_a_path
                if on_resource is None and is_same and not is_of_other_lookup:
                    on_resource = position
        return selection._replace(finding=on_resource, is_of_finding=False)

    def select_subject(self) -> None:
        """If nothing is selected, select the resource that the step is about."""
        if self.selection.is_empty and (id := self.view.resource_in_focus) in self.trace.resources:
            self.pick(Pick(PickKind.RESOURCE, id))

    def select_first_finding(self) -> None:
        """If nothing is selected, select the first finding, which Findings then shows whole."""
        if self.selection.is_empty and self.workspace.findings:
            self._select_finding(0)

    def show_selection(self) -> None:
        """Turn the panes from the step to the selection, if there is one."""
        self.view = self.view._replace(following=self.selection.is_empty)

    def select(self, named: Named) -> None:
        if named.handle is None:
            self.pick(Pick(PickKind.RESOURCE, named.resource.id))
        else:
            self.pick(Pick(PickKind.STATEMENT, named.handle))

    def follow_finding(self) -> None:
        """Go to the step that caused the selected finding."""
        if (position := self.selection.finding) is None:
            return
        self._select_finding(position)
        finding = self.workspace.findings[position]
        decided = (
            self.trace.layouts.decided_at.get(location.resource, 0)
            for location in finding.locations
            if location.stage == self.stage and location.resource is not None
        )
        step = max(decided, default=0) if finding.step is None else finding.step
        self.view = self.view._replace(step=step)

    def follow_selection(self) -> None:
        """Go to the step that gave the selected resource its number, or that rewrites the line."""
        resource, statement = self.selection.resource, self.selection.statement
        code = self.trace.code
        edits = code.history.versions.get(statement, ()) if code and statement is not None else ()
        step = self.trace.layouts.decided_at.get(resource, 0) if resource is not None else 0
        if edits and self.view.selection.is_direct:
            step = edits[0][0]
        self.view = self.view._replace(step=self._within_reach(step or self.view.step))

    def _select_finding(self, position: int) -> None:
        finding = self.workspace.findings[position]
        first = finding.locations[0]
        self.switch(first.stage)
        statements = [
            location.statement
            for location in finding.locations
            if location.stage == first.stage and location.statement is not None
        ]
        path = [*finding.path, *statements]
        # A sample's finding is about its IR, and its source has a path of its own to the handle.
        graph = self.trace.graph if finding.is_about_a_path else None
        if (
            graph
            and (node := graph.node(first.statement))
            and (lookup := self.trace.lookup_of(node))
        ):
            path += [node.id for node in lookup.judgement.path]
        selection = Selection(
            first.resource,
            first.statement,
            path[:_LONGEST_PATH],
            is_direct=finding.is_about_a_path,
            finding=position,
            is_of_finding=True,
        )
        self.view = self.view._replace(selection=selection, seeds=selection.path, following=False)

    def toggle_calls(self) -> bool:
        """Unfold or fold the calls that lead to the selected lookup. Say whether it has any."""
        selection, node = self.view.selection, self.view._replace(following=False).node_in_focus
        if not (selection.is_direct and node and node.index and node.index.via):
            return False
        self._refine(selection._replace(call=0 if selection.call is None else None))
        return True

    def _graphs(self) -> list[Dataflow]:
        """Return the source's graph, followed by the IR's graph if the exact view draws that."""
        graphs = [self.trace.graph, self.view.graph if self.trace.has_graph else None]
        return list(dict.fromkeys(filter(None, graphs)))

    def _resource_selection(self, id: int) -> Selection:
        """Return the selection of a resource, with its first handle and what keeps it alive."""
        graphs = self._graphs()
        handles = (handle.id for graph in graphs for handle in graph.handles_of(id))
        path = [node.id for graph in graphs for node in lifeline(graph, id)[:_LONGEST_PATH]]
        return Selection(id, next(handles, None), path)

    def _statement_selection(self, id: int) -> Selection:
        """Return the selection of a statement or node, with the resource that it makes or uses."""
        ir, code = self.trace.program.ir, self.trace.code
        anchor = code.history.anchor(id) if code else id
        node = self.trace.graph.node(anchor) if self.trace.graph else None
        if (node := node or (ir.dataflow.node(anchor) if ir else None)) is None:
            return Selection(None, id, is_direct=True)
        handle = node if node.resource is not None else next(handles_behind(node), None)
        lookup = self.trace.lookup_of(node)
        path = [step.id for step in (*origin_of(lookup), node)] if lookup else []
        # Walking up from a lookup's first call comes back to the lookup, and leaves the calls open.
        stays_open = id == self.view.selection.statement and self.view.selection.call is not None
        return Selection(
            handle.resource if handle else None,
            id,
            path,
            is_direct=True,
            call=0 if stays_open else None,
        )

    def _seeds(self, selection: Selection, is_resource: bool) -> Sequence[int]:
        """Return the nodes around which the graph is cut for a new selection."""
        if is_resource and self.trace.graph and selection.resource is not None:
            handles = self.trace.graph.handles_of(selection.resource)
            return [handle.id for handle in handles[:_MOST_SEEDS]]
        code, id = self.trace.code, selection.statement
        return () if id is None else (code.history.anchor(id) if code else id,)

    def replace(self, workspace: Workspace) -> None:
        """Adopt a workspace as a change that the user can undo."""
        self._undo.append(self.whole)
        self._redo.clear()
        self.adopt(workspace)

    def undo(self) -> bool:
        return self._travel(self._undo, self._redo)

    def redo(self) -> bool:
        return self._travel(self._redo, self._undo)

    def _travel(self, source: list[Workspace], other: list[Workspace]) -> bool:
        """Adopt the top of one stack and push the current workspace on the other, if possible."""
        if not source:
            return False
        other.append(self.whole)
        self.adopt(source.pop())
        return True

    def adopt(self, workspace: Workspace) -> None:
        """Take other modules, and keep the step and the selection as far as they still exist."""
        old, step, selected = self.trace, self.view.step, self.resource
        self.whole = self.workspace = workspace
        self.horizons = {}
        at_end = step > 0 and step == len(old.steps)
        self._show(len(workspace.traces[self.stage].steps) if at_end else step, Selection())
        if selected is None:
            return
        namesakes = [new for new in self.trace.resources.values() if new.label == selected.label]
        if namesakes:
            self.select(Named(min(namesakes, key=lambda new: abs(new.line - selected.line))))

    def _show(self, step: int, selection: Selection) -> None:
        trace, severities = self.workspace.traces[self.stage], self.workspace.severities[self.stage]
        self.view = self.view._replace(
            trace=trace, severities=severities, selection=selection, seeds=(), opened=frozenset()
        )
        self.go(step)
