"""The numbering of a binary, whose compiler has chosen every number already."""

from collections.abc import Iterator, Sequence

from ..model.declaration import Declaration
from ..model.place import Binding, Place
from ..model.resource import Resource
from ..model.step import Step
from ..prose import sentences
from .rules import Numbering, annotation

_HOW_TO_GET_NAMES = (
    "Its table has no names. To see them, open the HLSL, or the listing that `dxc -dumpbin` prints."
)


class Decorated(Numbering):
    """Takes no steps, and words its fixes for whichever compiler made the binary."""

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        return iter(())

    def summary(self, resource: Resource, scope: str = "") -> str:
        reason = self.program.declarations[resource.id].binding_reason
        if resource.heap and resource.is_heap_view:
            origin = (
                f"{resource.label} comes from the {resource.heap.noun}, which needs no binding."
            )
            return sentences(origin, reason)
        if resource.register_class and reason:
            return sentences(f"{scope or 'This DXIL'} is lowered already.", reason)
        if resource.register_class:
            return sentences(
                f"The container{f' of {scope}' if scope else ''} lists it at {resource.where}.",
                not (resource.name or scope) and _HOW_TO_GET_NAMES,
            )
        program = self.program
        binary = f"{program.reading}'s output" if program.is_compiled_source else "the binary"
        return sentences(
            f"{resource.label} is decorated with {resource.where} in {scope or binary}.",
            reason,
        )

    def can_pin(self, resource: Resource) -> bool:
        """Return True, since each compiler has an annotation or a flag for every resource."""
        return True

    def pin(self, resource: Resource, place: Place) -> str:
        if not isinstance(place, Binding):
            subject = resource.name or f"the {resource.hlsl_type} that is at {resource.where}"
            return f"declare {subject} {annotation(place)}"
        if resource.heap:
            return f"have the compiler bind {resource.subject} to {place}"
        if resource.counter_of:
            counter = f"[[vk::counter_binding({place.binding})]]"
            return f"declare {resource.counter_of} with {counter}, in set {place.set}"
        spelled = self.program.language.binding.format(set=place.set, binding=place.binding)
        return f"declare {resource.label} with {spelled}"
