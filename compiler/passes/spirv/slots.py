"""Vulkan's allocator: in each set, one number space for all kinds, and one number for an array."""

from typing import Any

EVIDENCE_SLOTS = 8
"""How many of the taken slots below a choice its evidence names."""


class Slots:
    def __init__(self) -> None:
        self._sets: dict[int, dict[int, dict[str, Any]]] = {}
        self._lowest: dict[int, int] = {}

    def reserve(self, set: int, binding: int, holder: str, origin: str) -> str | None:
        """Reserve a slot. Give whoever had it first, if anyone."""
        slot = {"binding": binding, "holder": holder, "origin": origin}
        first = self._sets.setdefault(set, {}).setdefault(binding, slot)
        return None if first is slot else str(first["holder"])

    def take(self, set: int, holder: str, origin: str) -> dict[str, Any]:
        """Reserve the lowest free binding; give it with the evidence."""
        taken = self._sets.setdefault(set, {})
        binding = self._lowest.get(set, 0)
        while binding in taken:
            binding += 1
        self._lowest[set] = binding
        self.reserve(set, binding, holder, origin)
        below = [taken[lower] for lower in range(max(binding - EVIDENCE_SLOTS, 0), binding)]
        return {"set": set, "binding": binding, "place": f"{set}:{binding}", "taken": below}
