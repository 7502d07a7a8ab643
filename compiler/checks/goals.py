"""What must become true for a finding to go away. `compiler.fixes` finds out how."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.application import Application, Slot
from ..model.change import MarkNonUniform
from ..model.push_constant import PushConstant
from ..pipeline import StageResource
from .application import Demand


class Separate(NamedTuple):
    """Different resources on one slot must each have a place of their own."""

    members: Sequence[StageResource]


class Unite(NamedTuple):
    """One resource must have the same place in every stage."""

    members: Sequence[StageResource]
    pushers: Sequence[StageResource] = ()
    """For a heap, the resources that push it to a higher binding in some stages."""


class GivePlaces(NamedTuple):
    """Resources that the compiler cannot place must name their places themselves."""

    members: Sequence[StageResource]


class GiveNames(NamedTuple):
    """Resources must stop sharing their name with another resource."""

    members: Sequence[StageResource]


class FreeRegisters(NamedTuple):
    """Unused resources must stop holding registers."""

    members: Sequence[StageResource]


class MarkIndices(NamedTuple):
    """Some indices must be marked as non-uniform."""

    wording: str
    """How the user writes the marks, such as `write Maps[NonUniformResourceIndex(i)]`."""
    marks: Sequence[tuple[int, MarkNonUniform]]
    """Each mark comes with its stage."""


class FitApplication(NamedTuple):
    """Resources on one place must be where the application has a slot that suits them."""

    application: Application
    demands: Sequence[Demand]
    last_resort: str
    """What the user can do in the shader if the resources cannot move."""

    @property
    def members(self) -> list[StageResource]:
        return list({demand.member.key: demand.member for demand in self.demands}.values())


class CoverPushConstants(NamedTuple):
    """The layout must give one type of shader every byte of a block of push constants."""

    layout: Application
    block: PushConstant
    shader_type: str


class CoverRootConstants(NamedTuple):
    """A root parameter must supply every DWORD that the shader reads from it."""

    signature: Application
    slot: Slot
    dwords: int


class ToggleRootFlag(NamedTuple):
    """A root signature must gain a flag that it lacks, or lose a flag that it has."""

    signature: Application
    flag: str


Goal = (
    Separate
    | Unite
    | GivePlaces
    | GiveNames
    | FreeRegisters
    | MarkIndices
    | FitApplication
    | CoverPushConstants
    | CoverRootConstants
    | ToggleRootFlag
)
