"""Reports what the real compiler said about each part of the cross-check."""

from collections.abc import Sequence

from ....compiler.verify.crosscheck import summary
from ....compiler.verify.verdict import Part, Verdict
from ..rows import Fragment, Row, paragraph

_ROLES = {Verdict.AGREES: "ok", Verdict.DISAGREES: "error", Verdict.NOT_CHECKED: "muted"}


def verdict_fragment(parts: list[Part]) -> Fragment:
    verdict, words = summary(parts)
    return words, _ROLES[verdict]


def verdict_rows(parts: Sequence[Part], width: int) -> list[Row]:
    return [
        row
        for name, verdict, detail, *_ in parts
        for row in paragraph(
            detail,
            width,
            "",
            [(f"  {name:<11}", "name"), (f"{verdict:<13}", _ROLES[verdict])],
        )
    ]
