"""Parses a shader in layers, so that shaders which start with the same headers share the work.

A layer is a stretch of code that ends where one file gives way to another. It is parsed into a
unit that starts as a copy of the unit before it, and that never changes afterwards. So a function
sees what is declared up to the end of its layer, which is all that C++ lets it see.

Some code does add to an earlier layer, such as the definition of a prototype in another file. Then
all from that earlier layer on is parsed as one. The layers depend only on the shader, and never on
what has been parsed before.
"""

from collections.abc import Iterator

from ..source.cache import BoundedCache
from ..source.tokens import Tokens
from .cursor import ReachesBack
from .declarations import parse_declarations
from .unit import MeasureType, Unit

_GROWTH = 32
"""A layer copies all earlier names, so at most this many times its tokens may come before it."""
_LEAST_COST = 1000
"""In the cache, a unit costs this much, and one more for each token up to its end."""
_shared_layers = BoundedCache[Unit](capacity=8_000_000)


def parse_unit(tokens: Tokens, size_of: MeasureType) -> Unit:
    """Parse all that a shader declares outside its functions. Raises `InputError`."""
    layers: list[Unit] = []
    try:
        for stop in _layer_ends(tokens):
            layers.append(_shared_layer(tokens, size_of, layers[-1] if layers else None, stop))
    except ReachesBack:
        pass  # The loop below comes to the same declaration, and deals with it.
    while True:
        unit = Unit(tokens, size_of, layers[-1] if layers else None)
        try:
            parse_declarations(unit, len(tokens.texts) - 1)
            return unit
        except ReachesBack as fault:
            layers = [layer for layer in layers if layer.stop <= fault.earlier]


def _layer_ends(tokens: Tokens) -> Iterator[int]:
    """Yield the index after each layer, which is the end of a file and likely of a declaration."""
    start = 0
    for stop in tokens.file_ends():
        if tokens.texts[stop - 1] in (";", "}") and (stop - start) * _GROWTH >= start:
            yield stop
            start = stop


def _shared_layer(tokens: Tokens, size_of: MeasureType, earlier: Unit | None, stop: int) -> Unit:
    """Return the unit for the layer that follows `earlier`, and parse it if no shader has yet."""
    key = earlier, size_of, tokens.identity(earlier.stop if earlier else 0, stop)
    if (unit := _shared_layers.get(key)) is None:
        unit = Unit(tokens, size_of, earlier)
        parse_declarations(unit, stop)
        if unit.stop != stop:
            raise ReachesBack(stop, earlier=unit.start)  # A declaration goes on in the next file.
        _shared_layers.put(key, unit, stop + _LEAST_COST)
    return unit
