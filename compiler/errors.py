"""The one exception for input that cannot be used."""


class InputError(Exception):
    """Unreadable input. `line` and `column` count from 1; `str()` gives the usual one-line form."""

    def __init__(self, file: str, message: str, line: int = 1, column: int = 1, detail: str = ""):
        super().__init__(file, message, line, column, detail)
        self.file = file
        self.message = message
        self.line = line
        self.column = column
        self.detail = detail
        """Another tool's own output, whole."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: error: {self.message}"


class FlagError(InputError):
    """A flag that cannot be used. It stands where the file would, and has no lines."""

    def __str__(self) -> str:
        return f"bindscope: error: {self.file}: {self.message}"


class NoEntryPoint(InputError):
    """HLSL that lacks the entry point asked for."""

    candidates: tuple[str, ...] = ()
    """The functions that look like one."""
