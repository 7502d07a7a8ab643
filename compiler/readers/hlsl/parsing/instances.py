"""Remembers what has been worked out about the instances of structs and their templates.

The parser must not use these, because a struct may still gain members or specializations.
"""

from functools import lru_cache

from .symbols import Function, VariableSymbol
from .types import Bindings, HlslType

_MOST_KEPT = 4096


@lru_cache(_MOST_KEPT)
def fields_of(type: HlslType) -> list[tuple[VariableSymbol, HlslType]]:
    """Return `type.fields()`. Like every result here, the list is shared and must not change."""
    return type.fields()


@lru_cache(_MOST_KEPT)
def field_type(type: HlslType, name: str) -> HlslType | None:
    return type.field(name)


@lru_cache(_MOST_KEPT)
def methods_named(type: HlslType, name: str) -> list[Function]:
    return type.methods(name)


@lru_cache(_MOST_KEPT)
def declaring(type: HlslType, method: Function) -> HlslType | None:
    """Return the type, or the base of it, that declares a method."""
    scope = method.outer.parent
    return next((holder for holder in type.with_bases() if scope in holder.scopes()), None)


@lru_cache(_MOST_KEPT)
def bindings_of(type: HlslType) -> Bindings:
    return type.bindings
