"""The two graphics APIs, with the words that each has for its places."""

from typing import NamedTuple


class Target(NamedTuple):
    """A graphics API. Most fields are words for sentences and headings."""

    name: str
    title: str
    layout_title: str
    slot_noun: str
    category_noun: str
    """The API's word for the part of a resource's type that the application must know."""
    set_heading: str
    set_prefix: str
    """The text that stands before the number of a set or space."""
    place_noun: str
    place_examples: str
    has_ranges: bool
    """Whether an array takes a slot for each element."""
    has_heaps: bool
    """Whether the API has descriptor heaps of its own, which need no place."""

    def spell_set(self, number: int | None) -> str:
        return f"{self.set_prefix}{number}"


SPIRV = Target(
    name="spirv",
    title="SPIR-V",
    layout_title="Sets",
    slot_noun="binding",
    category_noun="descriptor",
    set_heading="Set {}",
    set_prefix="set ",
    place_noun="set:binding",
    place_examples="3:9",
    has_ranges=False,
    has_heaps=False,
)
DIRECTX = Target(
    name="directx",
    title="DirectX",
    layout_title="Registers",
    slot_noun="register",
    category_noun="class",
    set_heading="space{}",
    set_prefix="space",
    place_noun="a register",
    place_examples="t9 or u9 space1",
    has_ranges=True,
    has_heaps=True,
)
