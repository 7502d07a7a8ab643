"""Tables name their entries, so that a command imports only what it runs and starts quickly."""

from importlib import import_module
from typing import Any


def resolve(name: str) -> Any:
    """The object that `package.module:attribute` stands for."""
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)
