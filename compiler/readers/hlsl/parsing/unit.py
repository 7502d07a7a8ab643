"""Defines the translation unit, which is a parsed shader with its headers."""

from collections.abc import Callable
from functools import cached_property

from ..source.tokens import Tokens
from .doubts import Doubts
from .symbols import BufferBlock, Function, HlslType, Scope, Storage, VariableSymbol


class Unit:
    """A unit holds all that a shader declares outside its functions, in the order of the text."""

    def __init__(self, tokens: Tokens, size_of: Callable[[HlslType], int | None]):
        self.tokens = tokens
        self.size_of = size_of
        """This gives the value of `sizeof`, which depends on the compiler's flags."""
        self.scope = Scope()
        self.globals: list[VariableSymbol | BufferBlock] = []
        self.functions: list[Function] = []
        self.doubts = Doubts(tokens)
        """The warnings about a function's body are added when the function is reached."""

    @cached_property
    def statics(self) -> list[VariableSymbol]:
        variables = (declared for declared in self.globals if isinstance(declared, VariableSymbol))
        return [variable for variable in variables if variable.storage == Storage.STATIC]

    @cached_property
    def changing_statics(self) -> list[VariableSymbol]:
        return [variable for variable in self.statics if not variable.is_static_const]
