"""Defines the exceptions for input that cannot be used."""


class InputError(Exception):
    """An input cannot be read. `line` and `column` count from 1.

    `str()` gives the one-line form that compilers print.
    """

    def __init__(self, file: str, message: str, line: int = 1, column: int = 1, detail: str = ""):
        super().__init__(file, message, line, column, detail)
        self.file = file
        self.message = message
        self.line = line
        self.column = column
        self.detail = detail
        """The whole output of the other tool that reported the error, if there was one."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: error: {self.message}"


class FlagError(InputError):
    """A flag cannot be used. `file` holds the flag, and the message has no line."""

    def __str__(self) -> str:
        return f"bindscope: error: {self.file}: {self.message}"


class NoEntryPoint(InputError):
    """The HLSL lacks the entry point that was asked for."""

    candidates: tuple[str, ...] = ()
    """The names of the functions that look like entry points."""


class NoPartChosen(InputError):
    """A file of IR has several modules, and `--part` does not single out one of them."""

    choices: dict[str, str]
    """The names of the modules to choose from, by their numbers."""
