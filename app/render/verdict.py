"""What LLVM said, part by part."""

from collections.abc import Sequence

from ...compiler.crosscheck import AGREES, DISAGREES, NOT_CHECKED, Part
from .rows import Row, paragraph

VERDICT_ROLES = {AGREES: "ok", DISAGREES: "error", NOT_CHECKED: "muted"}


def verdict_rows(parts: Sequence[Part], width: int) -> list[Row]:
    return [
        row
        for name, verdict, detail in parts
        for row in paragraph(
            detail,
            width,
            "",
            [(f"  {name:<11}", "name"), (f"{verdict:<13}", VERDICT_ROLES[verdict])],
        )
    ]
