"""Turns the plan of a pipeline into one plan for each permutation of its macros."""

import re
from collections.abc import Iterable, Sequence
from math import prod

from ...compiler.errors import FlagError
from ...compiler.limits import PERMUTATIONS, PROJECT_PIPELINES
from ...compiler.model.permutation import Axes, combinations, with_permutation
from ..state.permutations import Permutations
from .plan import Plan

_MACRO = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def parse_permute(texts: Iterable[str]) -> Axes:
    """Parse each `NAME=A,B,C` of --permute. A name alone is undefined, and then 1."""
    axes: dict[str, Sequence[str | None]] = {}
    for text in texts:
        name, equals, values = text.partition("=")
        try:
            if name in axes:
                raise ValueError(f"{name} is given twice; list all of its values at once")
            axes[name] = parse_axis(name, values.split(",") if equals else ["", "1"])
        except ValueError as error:
            raise FlagError("--permute", str(error)) from None
    return axes


def parse_axis(name: str, values: Sequence[str]) -> list[str | None]:
    """Return each value once. An empty value leaves the macro undefined. Raises `ValueError`."""
    if not _MACRO.fullmatch(name):
        raise ValueError(f"'{name}' is not the name of a macro")
    if not values:
        raise ValueError(f"{name} has no values")
    return list(dict.fromkeys(value.strip() or None for value in values))


def require_few_permutations(count: int) -> None:
    """Raise `ValueError` if a pipeline would have more permutations than the limit."""
    if count > PERMUTATIONS:
        raise ValueError(f"that makes {count:,} permutations, and the limit is {PERMUTATIONS:,}")


def count_permutations(axes: Axes) -> int:
    return prod(map(len, axes.values()))


def permuted(plans: Sequence[Plan], command_line: Axes) -> list[Plan]:
    """Return every permutation of each plan. The command line's values override a plan's own."""
    all_axes = [{**plan.axes, **command_line} for plan in plans]
    counts = list(map(count_permutations, all_axes))
    try:
        require_few_permutations(max(counts, default=0))
        if any(all_axes) and sum(counts) > PROJECT_PIPELINES:
            raise ValueError(
                f"that makes {sum(counts):,} pipelines, and the limit is {PROJECT_PIPELINES:,}"
            )
    except ValueError as error:
        raise FlagError("--permute", str(error)) from None
    return [
        variant
        for plan, axes in zip(plans, all_axes, strict=True)
        for variant in (_variants(plan, axes) if axes else [plan])
    ]


def _variants(plan: Plan, axes: Axes) -> list[Plan]:
    permutations = combinations(axes)
    return [
        plan._replace(
            stages=[
                (file, with_permutation(options, permutation)) for file, options in plan.stages
            ],
            permutations=Permutations(permutations, position),
        )
        for position, permutation in enumerate(permutations)
    ]
