"""What DXC's numberings for Vulkan and for DirectX share."""

from collections.abc import Iterable

from ...errors import InputError
from ...model.declaration import Declaration, Origin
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
        return [
            declaration for declaration in declarations if declaration.id not in self.program.used
        ]

    def refusal(self, declaration: Declaration, message: str) -> InputError:
        """Return the error for a declaration that DXC would refuse to compile."""
        file, line, *_ = self.program.span(declaration.id)
        return InputError(file, f"{self.name} refuses this: {message}", line)


def in_order(declarations: Iterable[Declaration]) -> list[Declaration]:
    """Return the declared resources in DXC's order. Those that a what-if has pinned come first."""
    named = (declaration for declaration in declarations if declaration.origin != Origin.HEAP)
    return sorted(
        named, key=lambda declaration: -1 if declaration.order is None else declaration.order
    )


@step_class
class RemoveUnused(Step):
    """A step that erases the calls of unused resources. The layout still lists the resources."""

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
    """A step that gives a resource the place that a what-if has chosen."""

    rule = "reserve"
    phase = "Reserve"

    resource: str
    place: Place

    @property
    def reason(self) -> str:
        return f"{self.resource} has been given {self.place} by a what-if, as an annotation would."
