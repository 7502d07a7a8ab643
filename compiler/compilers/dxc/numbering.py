"""What DXC's two numberings share."""

from collections.abc import Iterable

from ...errors import InputError
from ...model.declaration import Declaration, Origin
from ...model.hlsl import Annotations
from ...model.place import Place
from ...model.program import Program
from ...model.step import Decision, Step, step_class
from ...numbering.rules import Numbering
from ...prose import listed


class DxcNumbering(Numbering):
    def __init__(self, program: Program):
        super().__init__(program)
        self.flags = program.options.dxc

    def unused(self, declarations: Iterable[Declaration]) -> list[Declaration]:
        return [own for own in declarations if own.id not in self.program.used]

    def refusal(self, declaration: Declaration, message: str) -> InputError:
        file, line, *_ = self.program.span(declaration.id)
        return InputError(file, f"{self.name} refuses this: {message}", line)


def in_order(declarations: Iterable[Declaration]) -> list[Declaration]:
    """Without the views of heaps. What a what-if has pinned has no order, and comes first."""
    named = (own for own in declarations if own.origin != Origin.HEAP)
    return sorted(named, key=lambda own: -1 if own.order is None else own.order)


def annotations_of(declaration: Declaration) -> Annotations:
    return declaration.written.annotations if declaration.written else Annotations()


@step_class
class RemoveUnused(Step):
    """The resources stay listed, as unused. Only their calls go."""

    rule = "remove-unused"

    unused: list[str]

    @property
    def title(self) -> str:
        return f"remove {listed(self.unused, 2)}, unused"

    @property
    def subject(self) -> str:
        return f"{listed(self.unused)} {'is' if len(self.unused) == 1 else 'are'} unused"


@step_class
class Pinned(Decision):
    rule = "reserve"
    phase = "Reserve"

    resource: str
    place: Place

    @property
    def reason(self) -> str:
        return f"{self.resource} has been given {self.place} by a what-if, as an annotation would."
