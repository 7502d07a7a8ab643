"""The base of the enums that the JSON and the Python API show."""

from enum import StrEnum


class Word(StrEnum):
    """An enum that users see as strings, so a member prints as its string even inside a list."""

    def __repr__(self) -> str:
        return repr(self.value)
