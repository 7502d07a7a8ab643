"""What one bind point of a command buffer holds, kept so that a bind or a draw costs little.

Whether a draw is valid depends only on the layouts of the bound sets and of their binds. Those form
a `LayoutState`, of which even a long run has few, so the effect of each kind of bind on each state
is worked out once. Which sets and which calls they were is worked out from a short log, and only
for the first draw in each state.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from ...model.capture.compatibility import after_bind, after_secondaries
from ...model.capture.values import (
    BoundSet,
    BoundSets,
    CapturedPipeline,
    DescriptorSet,
    Draw,
    RecordedCall,
    SetBind,
    StateChange,
)
from . import limits

_EXECUTE = "vkCmdExecuteCommands"
_LONGEST_LOG = 1024
_RECENT = 32
"""How many of the latest entries of the log are always kept."""


class BindKind(NamedTuple):
    """A bind, with the keys that group equivalent binds.

    `bind` is None for vkCmdExecuteCommands.
    """

    bind: SetBind | None
    layouts: Hashable
    """Equal for binds that have the same effect on a `LayoutState`."""
    reach: Hashable
    """Equal for binds of which the later replaces and disturbs all that the earlier did."""

    @staticmethod
    def of(bind: SetBind) -> "BindKind":
        reach = bind.layout.definition, bind.first, len(bind.sets)
        return BindKind(bind, (*reach, *map(_set_layout_of, bind.sets)), reach)


SECONDARIES = BindKind(None, "", "")


def _after(before: BoundSets, bind: SetBind | None, number: int) -> BoundSets:
    if bind is None:
        return after_secondaries(before, RecordedCall(number, _EXECUTE))
    return after_bind(before, bind, number)


def _set_layout_of(content: DescriptorSet | None) -> int | None:
    """Return the definition of a set's layout: 0 if it is not known, and None for no set."""
    if content is None:
        return None
    return content.layout.definition if content.layout else 0


def _layouts_of(bound: BoundSet | None) -> Hashable:
    """Return all that the rules of compatibility look at in a bound set."""
    if bound is None:
        return None
    disturbance = bound.disturbance
    disturber = disturbance and (disturbance.bind.layout.definition if disturbance.bind else 0)
    return _set_layout_of(bound.descriptor_set), bound.bind.layout.definition, disturber


class LayoutState:
    """All the contents of a bind point that have the same layouts at every set number."""

    __slots__ = ("draws", "example", "key", "successors")

    def __init__(self, example: BoundSets):
        self.example = example
        self.key = tuple(map(_layouts_of, example))
        self.successors: dict[Hashable, LayoutState] = {}
        self.draws: dict[CapturedPipeline | None, Draw] = {}
        """The example of each pipeline that has run in this state."""


class LayoutStates:
    """The states that have occurred. Past the limit, new states are worked out but not kept."""

    def __init__(self) -> None:
        self.empty = LayoutState(())
        self._known = {self.empty.key: self.empty}
        self._links = 0

    def after(self, state: LayoutState, kind: BindKind) -> LayoutState:
        """Return the state that a bind leads to, and remember it while the limit allows."""
        successor = LayoutState(_after(state.example, kind.bind, 0))
        if self._links >= limits.STATES:
            return self._known.get(successor.key, successor)
        self._links += 1
        successor = self._known.setdefault(successor.key, successor)
        state.successors[kind.layouts] = successor
        return successor


class BindPoint:
    """What one command buffer has bound for graphics, for compute or for ray tracing."""

    def __init__(self, states: LayoutStates):
        self._states = states
        self._log: list[tuple[int, BindKind]] = []
        """The binds since the last draw that `example` described, which was call `_described`."""
        self._described = -1
        self._sets: BoundSets = ()
        self._sets_at_pipeline_bind: BoundSets = ()
        self._changes: list[StateChange] = []
        self.state = states.empty
        self.pipeline: CapturedPipeline | None = None
        self.pipeline_bind = -1, ""
        """The number and the name of the call that bound the pipeline or the last shader."""
        self.shaders: dict[int, CapturedPipeline | None] = {}
        """The shader objects by stage bit. None stands for one that was not understood."""

    def apply(self, kind: BindKind, number: int) -> None:
        """Replay a bind, which is call `number` of the capture."""
        state = self.state
        self.state = state.successors.get(kind.layouts) or self._states.after(state, kind)
        self._log.append((number, kind))
        if not len(self._log) % _LONGEST_LOG:
            self._shorten_log()

    def _shorten_log(self) -> None:
        """Drop the older binds that a later bind has made irrelevant to what is bound now."""
        older = {kind.reach: (number, kind) for number, kind in self._log[:-_RECENT]}
        self._log[:-_RECENT] = sorted(older.values())

    @property
    def last_call(self) -> int:
        """The number of the last call that bound a pipeline, or a set that no example has yet."""
        return max(self._log[-1][0] if self._log else -1, self.pipeline_bind[0])

    def example(self, call: RecordedCall, set_count: int) -> Draw:
        """Describe a draw that happens now, with a pipeline whose layout has `set_count` sets."""
        self._apply_log()
        self._described = call.number
        relevant = _changes_behind(self._sets[:set_count], self._changes)
        pipeline_bind = RecordedCall(*self.pipeline_bind)
        return Draw(call, pipeline_bind, self._sets_at_pipeline_bind, self._sets, relevant)

    def _apply_log(self) -> None:
        """Bring `_sets` and `_changes` up to date, and empty the log."""
        self._shorten_log()
        pipeline_call = self.pipeline_bind[0]
        if pipeline_call > self._described:
            self._sets_at_pipeline_bind = self._sets
        for number, (bind, _, _) in self._log:
            before, self._sets = self._sets, _after(self._sets, bind, number)
            call = RecordedCall(number, bind.call_name if bind else _EXECUTE)
            self._changes.append(StateChange(call, bind, before, self._sets))
            if number < pipeline_call:
                self._sets_at_pipeline_bind = self._sets
        self._log, self._changes = [], _changes_behind(self._sets, self._changes)


def _changes_behind(sets: BoundSets, changes: Iterable[StateChange]) -> list[StateChange]:
    """Return the changes that bound or disturbed these sets."""
    causes = {bound.call for bound in sets if bound}
    causes |= {bound.disturbance.call.number for bound in sets if bound and bound.disturbance}
    return [change for change in changes if change.call.number in causes]
