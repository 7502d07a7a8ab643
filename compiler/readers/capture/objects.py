"""The objects that the application has created so far, by handle."""

from collections.abc import Iterable
from typing import TypeVar

from ...model.capture.values import RecordedCall, VulkanObject
from . import limits
from .decoder import Fields, TooLarge, Undecodable

_LONGEST_NAME = 200

T = TypeVar("T", bound=VulkanObject)


class Objects:
    """The Vulkan objects of a capture, by handle.

    The recorder numbers objects of all types with one counter, and never reuses a number.
    """

    def __init__(self) -> None:
        self._by_handle: dict[int, VulkanObject] = {}
        self._parts = 0

    def add(self, created: VulkanObject) -> None:
        self.spend(0)
        if created.handle:
            self._by_handle[created.handle] = created

    def spend(self, parts: int) -> None:
        """Count bindings, stages and the like, which are kept to the end, against the limit."""
        self._parts += parts
        if self._parts + len(self._by_handle) > limits.OBJECTS:
            raise TooLarge(f"the capture passes the limit of {limits.OBJECTS:,} objects")

    def forget(self, handles: Iterable[int]) -> None:
        for handle in handles:
            self._by_handle.pop(handle, None)

    def find(self, kind: type[T], handle: int) -> T | None:
        known = self._by_handle.get(handle)
        return known if isinstance(known, kind) else None

    def require(self, kind: type[T], handle: int) -> T:
        """Return the object with this handle.

        Raises `Undecodable` if the call that created the object was not recorded or not understood.
        """
        if (known := self.find(kind, handle)) is None:
            raise Undecodable("it uses an object whose creation was not recorded or not understood")
        return known

    def optional(self, kind: type[T], handle: int) -> T | None:
        """Like `require`, but VK_NULL_HANDLE gives None."""
        return self.require(kind, handle) if handle else None

    def all(self, kind: type[T]) -> list[T]:
        """Return the objects of one type, in the order of their creation."""
        return [known for known in self._by_handle.values() if isinstance(known, kind)]

    def set_name(self, call: RecordedCall, fields: Fields) -> None:
        """Replay the call of VK_EXT_debug_utils, or the older one of VK_EXT_debug_marker."""
        for info in fields["pNameInfo"]:
            if named := self._by_handle.get(info.get("objectHandle", info.get("object"))):
                named.name = info["pObjectName"][:_LONGEST_NAME]
