"""A step is one rule applied once. Each rule is a dataclass of what it saw and decided."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, TypeVar, dataclass_transform

from .heap import Heap
from .place import Place
from .word import Word


class Excerpt(NamedTuple):
    """The code that a backend emits for a step. Each line comes with a remark."""

    title: str
    lines: list[tuple[str, str]]
    decided: Collection[str] = ()
    """The lines that this step decided, if the others only give them context."""


class Placement(NamedTuple):
    """The place that a step gives to a resource."""

    resource: int
    place: Place
    name: str | None = None
    """The name that the compiler makes up for the resource, if it does."""


class Mask(int):
    """A set of bits, which is always shown in hexadecimal."""

    def __str__(self) -> str:
        return hex(self)


class ShaderFlags(NamedTuple):
    """The resource flags of a DirectX module, and of each of its functions."""

    module: Mask
    functions: dict[str, Mask]


T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def step_class(cls: type[T]) -> type[T]:
    """Make a frozen dataclass of a rule's step.

    The class inherits `==` and `repr`, because generating them for every rule would double the time
    that the rules take to import.
    """
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Step:
    """One rule, applied once. The public API is `rule`, `phase`, `title`, `reason` and `evidence`.

    The last three are made from the fields of the subclass, so the screen and the JSON always
    agree.
    """

    rule: ClassVar[str]
    phase: ClassVar[str]
    error: ClassVar[str] = ""
    """The compiler's message, if this step is a fault that stops the compiler."""

    resources: Sequence[int] = ()
    statements: Sequence[int] = ()
    """The statements that the step is about, if they are not simply the calls of its resources."""
    placements: Sequence[Placement] = ()
    removed: Sequence[int] = ()
    """The resources that no longer exist after this step."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.title)

    def __repr__(self) -> str:
        return f"<{self.rule}: {self.title}>"

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def reason(self) -> str: ...

    @property
    def excerpt(self) -> Excerpt | None:
        return None

    @property
    def path(self) -> Sequence[int]:
        """The statements along which this step follows a value."""
        return ()

    @property
    def flags(self) -> ShaderFlags | None:
        """The shader's flags, if this step settles them."""
        return None

    @property
    def evidence(self) -> dict[str, Any]:
        """The rule's own fields, as plain JSON values."""
        evidence: dict[str, Any] = {}
        for field in fields(self)[len(fields(Step)) :]:
            value = getattr(self, field.name)
            if isinstance(value, Place):
                evidence |= _place_evidence(value)
            else:
                evidence["class" if field.name == "register_class" else field.name] = _plain(value)
        return evidence


class Decision(Step):
    """A step that gives a resource or a heap its place."""

    resource: str
    place: Place

    @property
    def title(self) -> str:
        return f"{self.resource} → {self.place}"

    @property
    def question(self) -> str:
        """The title, with the answer left out."""
        return f"{self.resource} → ?"


class Choice(Decision):
    """A decision in which the compiler chooses the number, so that a learner can predict it."""


class HeapDecision(Decision):
    """A decision that places a whole heap. Later steps put the heap's arrays there."""

    heap: Heap


def _place_evidence(place: Place) -> dict[str, Any]:
    numbers = {"set": place.set, "binding": place.binding, "place": str(place)}
    if place.register_class is None:
        return numbers
    return {"class": place.register_class.value, "count": place.slots, **numbers}


def _plain(value: Any) -> Any:
    """Convert the value of a step's field to what JSON can hold."""
    if isinstance(value, Word | Mask):
        return str(value)
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
