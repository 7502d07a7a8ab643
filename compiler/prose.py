"""Lists and counts in English, for reasons and findings."""

from collections.abc import Iterable


def listed(items: Iterable[str], most: int = 8) -> str:
    """`a`, `a and b`, `a, b and c`; a long list ends with how many more there are."""
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentences(*parts: object) -> str:
    """The parts that are text, joined. `condition and "text"` leaves one out."""
    return " ".join(part for part in parts if part and isinstance(part, str))
