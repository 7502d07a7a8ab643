"""Describes one followed call of a function: who called it, and with which expressions."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from ....dataflow.node import CallSite
from ..parsing.symbols import Function, VariableSymbol
from ..parsing.syntax import Expression, Invocation
from ..parsing.types import HlslType
from ..source.tokens import Tokens


class Frame:
    def __init__(
        self,
        tokens: Tokens,
        function: Function,
        caller: Frame | None = None,
        call: Invocation | None = None,
        owner: HlslType | None = None,
    ):
        """An entry point's frame has neither a `caller` nor a `call`."""
        self.tokens = tokens
        self.function = function
        self.caller = caller
        self.call = call
        self.owner = owner
        """For a method, the struct that it belongs to, with that struct's template arguments."""
        self.reassigned: set[VariableSymbol] = set()
        """The parameters and variables that do not keep their first value."""
        self.callees: dict[int, Frame] = {}
        """The frames of the calls that this one makes, by the token that names each callee."""
        self.results: list[Expression] = []
        """The expressions that the function returns."""

    @cached_property
    def arguments(self) -> Mapping[VariableSymbol, Expression]:
        """What the caller wrote for each parameter, and for `this`."""
        function, call = self.function, self.call
        if call is None:
            return {}
        arguments = dict(zip(function.parameters, call.arguments, strict=False))
        if function.this and call.receiver:
            arguments[function.this] = call.receiver
        return arguments

    @cached_property
    def calls(self) -> tuple[CallSite, ...]:
        """The calls from the entry point to this frame, outermost first."""
        if self.caller is None or self.call is None:
            return ()
        name, owner = self.function.name, self.function.owner
        full_name = f"{owner.type.name}::{name}" if owner else name
        return (*self.caller.calls, CallSite(full_name, self.tokens.span(*self.call.written)))

    @property
    def entry(self) -> Frame:
        return self.caller.entry if self.caller else self
