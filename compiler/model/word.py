"""The base of the enums that the JSON and the Python API show."""

from enum import StrEnum


class Word(StrEnum):
    """Users get these as strings, so a member also prints as one inside a list."""

    def __repr__(self) -> str:
        return repr(self.value)
