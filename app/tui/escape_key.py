"""Keeps a key that is pressed just after Esc from being lost.

A terminal sends Alt+N as Esc and then N, so Textual joins the two keys if they come within a
fifth of a second. No action of ours uses Alt, so two keys are always meant. The joined event cannot
be split afterwards (Esc and 4 become "¢"), and Textual has no setting for this, so its parser is
wrapped. The wrapper respells such an Esc in the form of the kitty protocol, which joins nothing.
"""

import re
from collections.abc import Iterable

from textual._xterm_parser import XTermParser
from textual.message import Message

_ESC = "\x1b"
_WHOLE_ESC = "\x1b[27u"
_LONE_ESC = re.compile(r"\x1b(?=[^\[O\x1b\x7f])")
"""An Esc that starts no escape sequence. Alt+Backspace is left to the text fields."""

_feed, _tick = XTermParser.feed, XTermParser.tick
_waiting: set[XTermParser] = set()
"""The parsers whose last read ended in an Esc, which they have not reported yet."""


def separate_escape_from_next_key() -> None:
    XTermParser.feed = _feed_separately  # type: ignore[method-assign,assignment]
    XTermParser.tick = _note_timeout  # type: ignore[method-assign,assignment]


def _feed_separately(parser: XTermParser, data: str) -> Iterable[Message]:
    already_fed = _ESC if parser in _waiting else ""
    if data.endswith(_ESC):
        _waiting.add(parser)
    else:
        _waiting.discard(parser)
    respelled = _LONE_ESC.sub(lambda _: _WHOLE_ESC, already_fed + data)
    return _feed(parser, respelled[len(already_fed) :])


def _note_timeout(parser: XTermParser) -> Iterable[Message]:
    for message in _tick(parser):
        _waiting.discard(parser)
        yield message
