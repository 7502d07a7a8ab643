"""Describes a block of Vulkan's push constants, which takes no binding."""

from typing import NamedTuple

from .span import Span


class PushConstant(NamedTuple):
    name: str | None
    offset: int
    size: int
    """A `VkPushConstantRange` must cover this many bytes, from `offset` on."""
    used: bool
    span: Span

    @property
    def label(self) -> str:
        return self.name or "(unnamed)"

    @property
    def extent(self) -> str:
        return f"{self.size:,} bytes" + (f" at {self.offset:,}" if self.offset else "")

    @property
    def end(self) -> int:
        return self.offset + self.size
