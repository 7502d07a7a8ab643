"""Defines the translation unit, which is a parsed shader with its headers."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from ..source.tokens import Tokens
from .doubts import Doubts
from .scopes import Scope
from .symbols import BufferBlock, Function, Storage, VariableSymbol
from .types import HlslType

MeasureType = Callable[[HlslType], int | None]
"""This gives the value of `sizeof`, which depends on the compiler's flags."""


class Unit:
    """A unit holds all that a shader declares outside its functions, in the order of the text."""

    def __init__(self, tokens: Tokens, size_of: MeasureType, earlier: Unit | None = None):
        """The unit starts with all that `earlier` has. `layers.py` explains why."""
        self.tokens = tokens
        self.size_of = size_of
        self.start: int = earlier.stop if earlier else 0
        """The index of the first token that this unit parses. What came before must not change."""
        self.stop: int = self.start
        self.scope: Scope = earlier.scope.continued(None, self.start) if earlier else Scope()
        self.globals: list[VariableSymbol | BufferBlock] = [*earlier.globals] if earlier else []
        self.functions: list[Function] = [*earlier.functions] if earlier else []
        self.awaited: dict[str, int] = dict(earlier.awaited) if earlier else {}
        """The names that a later function or namespace may give more meaning to.

        Each maps to the token from which the shader must then be parsed as one: that of the name's
        prototype, of a template that uses it, or of a namespace that `using namespace` refers to.
        """
        self.doubts = Doubts()
        """The warnings about a function are added when the function is reached."""
        if earlier:
            self.doubts.include(earlier.doubts)

    def for_part_of_function(self, start: int) -> Unit:
        """Return an empty unit for parameters or a body, whose declarations are not global."""
        unit = Unit(self.tokens, self.size_of)
        unit.start = unit.stop = start
        return unit

    @cached_property
    def statics(self) -> list[VariableSymbol]:
        variables = (declared for declared in self.globals if isinstance(declared, VariableSymbol))
        return [variable for variable in variables if variable.storage == Storage.STATIC]

    @cached_property
    def changing_statics(self) -> list[VariableSymbol]:
        return [variable for variable in self.statics if not variable.is_static_const]
