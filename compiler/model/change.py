"""The changes that a what-if or a fix can make to a shader, its flags or its application."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .application import Application
from .dxc_flags import DxcFlags, Shift
from .span import Span

AUTO_SHIFT_FLAG = "-fvk-auto-shift-bindings"
RESERVATION_FLAG = "-flegacy-resource-reservation"


class Bind(NamedTuple):
    """Give a resource an explicit place. For an array of a heap, this moves the whole heap."""

    resource: int
    set: int
    binding: int
    register: tuple[int, int] | None = None
    """The number and space of a register that gives this Vulkan place under the shifts in force.

    If it is given, the source should name that register in place of its present one, with the same
    letter. Otherwise the source needs `vk::binding`.
    """


class Drop(NamedTuple):
    """Remove a resource and every access to it."""

    resource: int


class Rename(NamedTuple):
    """Give a resource another name."""

    resource: int
    name: str


@dataclass(frozen=True)
class MarkNonUniform:
    """Mark the index of a handle as non-uniform."""

    handle: int
    index: Span | None = None
    """Where the source has the index, if that is known."""


Change = Bind | Drop | Rename | MarkNonUniform


class FlagChange(NamedTuple):
    """A change to DXC's command line, for every stage of a pipeline."""

    added: tuple[Shift, ...] = ()
    removed: tuple[Shift, ...] = ()
    shifts_implicit: bool = False
    reserves_unused: bool = False

    def __str__(self) -> str:
        """Spell the flags that the change adds."""
        switches = {AUTO_SHIFT_FLAG: self.shifts_implicit, RESERVATION_FLAG: self.reserves_unused}
        return " ".join([*map(str, self.added), *filter(switches.get, switches)])

    def applied_to(self, flags: DxcFlags) -> DxcFlags:
        words = list(flags.words)
        for shift in self.removed:
            spelled = str(shift).split()
            for start in reversed(range(len(words))):
                if words[start : start + len(spelled)] == spelled:
                    del words[start : start + len(spelled)]
        return flags._replace(
            words=(*words, *str(self).split()),
            shifts=(*(shift for shift in flags.shifts if shift not in self.removed), *self.added),
            shifts_implicit=flags.shifts_implicit or self.shifts_implicit,
            reserves_unused=flags.reserves_unused or self.reserves_unused,
        )


class Fix(NamedTuple):
    """One way to remove a finding. A fix that changes nothing is advice for the user to follow."""

    instructions: Sequence[str]
    """What the user must do, all of it."""
    changes: Sequence[tuple[int, Change]] = ()
    """The changes to the shaders, each with its stage."""
    flags: FlagChange | None = None
    applications: Mapping[Application, Application] = {}
    """What each layout or root signature that must change becomes."""
    obstacle: str = ""
    """Why changing the shaders alone does not do, as a clause that can follow `since`."""

    @property
    def can_be_tried(self) -> bool:
        return bool(self.changes or self.flags or self.applications)

    @property
    def changes_only_shaders(self) -> bool:
        return bool(self.changes) and self.flags is None and not self.applications
