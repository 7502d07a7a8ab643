"""A translation unit: a shader with its headers, as it was parsed."""

from functools import cached_property

from ..source.tokens import Tokens
from .doubts import Doubts
from .symbols import BufferBlock, Function, Scope, Storage, VariableSymbol


class Unit:
    """All that a shader declares outside its functions, in the order of the text."""

    def __init__(self, tokens: Tokens):
        self.tokens = tokens
        self.scope = Scope()
        self.globals: list[VariableSymbol | BufferBlock] = []
        self.functions: list[Function] = []
        self.doubts = Doubts(tokens)
        """Those in a function's body are added when it is reached."""

    @cached_property
    def statics(self) -> list[VariableSymbol]:
        variables = (own for own in self.globals if isinstance(own, VariableSymbol))
        return [own for own in variables if own.storage == Storage.STATIC]

    @cached_property
    def changing_statics(self) -> list[VariableSymbol]:
        return [own for own in self.statics if not own.is_static_const]
