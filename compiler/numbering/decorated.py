"""The numbering of a binary, whose compiler has chosen every number already."""

from collections.abc import Iterator, Sequence

from ..model.declaration import Declaration
from ..model.resource import Resource
from ..model.step import Step
from .rules import Numbering


class Decorated(Numbering):
    name = "its compiler"

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        return iter(())

    def summary(self, resource: Resource, scope: str = "") -> str:
        return f"{resource.label} is decorated with {resource.where} in {scope or 'the binary'}."
