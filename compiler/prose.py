"""Spells lists and counts in English, for reasons and findings."""

from collections.abc import Iterable


def listed(items: Iterable[str], most: int = 8) -> str:
    """Join words as "a, b and c". A list longer than `most` ends with how many more there are."""
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentences(*parts: object) -> str:
    """Join the parts that are text, so that `condition and "text"` makes a sentence optional."""
    return " ".join(part for part in parts if part and isinstance(part, str))
