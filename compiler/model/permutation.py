"""A permutation gives a value to each of the macros that a build varies."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product

from ..prose import listed
from .options import Options

Setting = tuple[str, str | None]
"""A macro's name and its value. The value is None if the macro is left undefined."""
Permutation = tuple[Setting, ...]
Axes = Mapping[str, Sequence[str | None]]
"""The values that each macro takes."""

_MOST_CASES = 4
"""A condition spells out this many alternatives, and counts the others."""


def combinations(axes: Axes) -> list[Permutation]:
    """Return every combination of values. The last macro changes fastest."""
    return [tuple(zip(axes, values, strict=True)) for values in product(*axes.values())]


def macros_of(options: Options) -> dict[str, str]:
    """Return the value that -D gives each macro."""
    definitions = (define.partition("=") for define in options.defines)
    return {name: value if equals else "1" for name, equals, value in definitions}


def with_permutation(options: Options, permutation: Permutation) -> Options:
    """Return the options with a permutation's values in place of any that -D gave its macros."""
    names = {name for name, _ in permutation}
    kept = [define for define in options.defines if define.partition("=")[0] not in names]
    added = [f"{name}={value}" for name, value in permutation if value is not None]
    return options._replace(defines=[*kept, *added])


def spell_settings(settings: Iterable[Setting], separator: str = ", ") -> str:
    return separator.join(
        f"{name} undefined" if value is None else f"{name}={value}" for name, value in settings
    )


def spell_condition(chosen: Collection[Permutation], others: Collection[Permutation]) -> str:
    """Say which values tell the chosen permutations from the others, as in "with A=1 and B=0".

    A macro that makes no difference is left out.
    """
    if not others:
        return "in every permutation"
    cases: list[frozenset[Setting]] = []
    other_settings = list(map(frozenset, others))
    for permutation in chosen:
        needed = frozenset(permutation)
        if any(case <= needed for case in cases):
            continue
        for setting in reversed(permutation):
            fewer = needed - {setting}
            if not any(fewer <= other for other in other_settings):
                needed = fewer
        cases.append(needed)
    spelled = [spell_settings(sorted(case), " and ") for case in cases[:_MOST_CASES]]
    if len(cases) > _MOST_CASES:
        spelled.append(f"{len(cases) - _MOST_CASES:,} other combinations")
    return "with " + ", or with ".join(spelled)


def spell_difference(old: Permutation, new: Permutation) -> str:
    """Say which macros have another value, as in "MODE went from 0 to 1"."""
    return listed(
        f"{name} went from {_spell_value(before)} to {_spell_value(after)}"
        for (name, before), (_, after) in zip(old, new, strict=True)
        if before != after
    )


def _spell_value(value: str | None) -> str:
    return "undefined" if value is None else value or "empty"
