"""Parses the text of a root signature."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...errors import InputError
from ...limits import U32
from ...model.application import Application
from ...model.place import Register, RegisterClass
from ...model.root_signature import (
    APPEND,
    DATA_FLAGS,
    ROOT_FLAGS,
    UNBOUNDED_RANGE,
    VISIBILITIES,
    SignatureBuilder,
    TableRange,
)
from ...model.span import Span
from ...prose import listed

Piece = tuple[str, Span]
"""A part of the text, and the line that it is written on."""

_TOKEN = re.compile(r"[\w.+-]+|\S")
_CLASSES = {own.lower(): own for own in RegisterClass}
_SAMPLER_STATE = (
    "filter addressu addressv addressw miplodbias maxanisotropy comparisonfunc bordercolor"
    " minlod maxlod flags"
)
_ROOT_KEYS = {
    "rootflags": "",
    "rootconstants": "num32bitconstants space visibility",
    "descriptortable": "visibility",
    "staticsampler": f"space visibility {_SAMPLER_STATE}",
    **dict.fromkeys(("cbv", "srv", "uav"), "space visibility flags"),
}
_RANGE_KEYS = dict.fromkeys(_CLASSES, "numdescriptors space offset flags")
_NUMBERS = {"unbounded": UNBOUNDED_RANGE, "descriptor_range_offset_append": APPEND}
_VISIBILITIES = {f"SHADER_VISIBILITY_{name.upper()}": n for n, name in enumerate(VISIBILITIES)}


class Element(NamedTuple):
    """Such as `SRV(t0, space = 1)`. Names and keys are in lower case."""

    name: str
    values: dict[str, list[str]]
    """The alternatives that `|` joins, by key. The register, or the root flags, have no key."""
    ranges: list["Element"]
    span: Span

    def error(self, message: str) -> InputError:
        return InputError(self.span.file, f"in the root signature: {message}", self.span.line)

    def number(self, key: str, default: int | None = None) -> int:
        text = "|".join(self.values.get(key, ())).lower()
        if not text and default is not None:
            return default
        if text in _NUMBERS:
            return _NUMBERS[text]
        if not re.fullmatch(r"\+?(?:[0-9]{1,10}|0x[0-9a-f]{1,8})", text):
            raise self.error(f"{key} needs a whole number" + (f", not '{text}'" if text else ""))
        return self._within_32_bits(int(text, 16 if "x" in text else 10))

    def register(self, register_class: RegisterClass) -> int:
        text, letter = "|".join(self.values.get("", ())).lower(), register_class.letter
        if not re.fullmatch(letter + "[0-9]{1,10}", text):
            raise self.error(
                f"a register such as {letter}0 is needed" + (f", not '{text}'" if text else "")
            )
        return self._within_32_bits(int(text[1:]))

    def bits(self, key: str, known: Mapping[str, int]) -> int:
        total = 0
        for word in (own for own in self.values.get(key, ()) if own != "0" or key == "visibility"):
            if word.upper() not in known:
                raise self.error(f"'{word}' is none of {listed(known, 3)}")
            total |= known[word.upper()]
        return total

    def _within_32_bits(self, number: int) -> int:
        if number > U32:
            raise self.error(f"{number} does not fit in 32 bits")
        return number


def parse_signature(pieces: Sequence[Piece], start: Span) -> Application:
    """Raises `InputError`."""
    builder = SignatureBuilder(start)
    for element in _Parser(pieces, start).elements():
        _add(builder, element)
    return builder.finish()


def _add(builder: SignatureBuilder, element: Element) -> None:
    at, space = element.span, element.number("space", 0)
    visibility = element.bits("visibility", _VISIBILITIES)
    match element.name:
        case "rootflags":
            builder.flags |= element.bits("", {name: 1 << n for n, name in enumerate(ROOT_FLAGS)})
        case "rootconstants":
            dwords = element.number("num32bitconstants")
            builder.constants(element.register(RegisterClass.CBV), space, dwords, visibility, at)
        case "staticsampler":
            builder.sampler(element.register(RegisterClass.SAMPLER), space, visibility, at)
        case "descriptortable":
            builder.table(list(map(_range, element.ranges)), visibility, at)
        case name:
            place = Register(space, element.register(_CLASSES[name]), _CLASSES[name])
            builder.descriptor(place, element.bits("flags", DATA_FLAGS), visibility, at)


def _range(element: Element) -> TableRange:
    register_class = _CLASSES[element.name]
    return TableRange(
        register_class,
        element.number("numdescriptors", 1),
        element.register(register_class),
        element.number("space", 0),
        element.bits("flags", DATA_FLAGS),
        element.number("offset", APPEND),
        element.span,
    )


class _Parser:
    def __init__(self, pieces: Sequence[Piece], start: Span):
        ends = list(accumulate(len(text) for text, _ in pieces))
        matches = _TOKEN.finditer("".join(text for text, _ in pieces))
        self._tokens = [(own[0], pieces[bisect_right(ends, own.start())][1]) for own in matches]
        self._tokens.append(("", self._tokens[-1][1] if self._tokens else start))
        self._tokens.reverse()

    def elements(self) -> Iterator[Element]:
        while self._next:
            yield self._element(_ROOT_KEYS, "a parameter such as CBV or DescriptorTable")
            if self._next:
                self._expect(",")

    @property
    def _next(self) -> str:
        return self._tokens[-1][0]

    def _unexpected(self, wanted: str) -> InputError:
        found, at = self._tokens[-1]
        shown = f"{found!r:.40}" if found else "the end"
        message = f"in the root signature: expected {wanted}, found {shown}"
        return InputError(at.file, message, at.line)

    def _accept(self, text: str) -> bool:
        return self._next == text and bool(self._tokens.pop())

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise self._unexpected(f"'{text}'")

    def _word(self) -> str:
        if self._next in ("", *"(),=|"):
            raise self._unexpected("a name or a number")
        return self._tokens.pop()[0]

    def _element(self, keys: Mapping[str, str], wanted: str) -> Element:
        if self._next.lower() not in keys:
            raise self._unexpected(wanted)
        name, at = self._tokens.pop()
        element = Element(name.lower(), {}, [], at)
        self._expect("(")
        while not self._accept(")"):
            self._argument(element, keys[element.name].split())
            if self._next != ")":
                self._expect(",")
        return element

    def _argument(self, element: Element, keys: Sequence[str]) -> None:
        key = ""
        if self._next and self._tokens[-2][0] == "=":
            if self._next.lower() not in keys:
                raise self._unexpected(f"one of {listed(keys)}" if keys else "a flag")
            key = self._word().lower()
            self._expect("=")
        elif element.name == "descriptortable":
            element.ranges.append(self._element(_RANGE_KEYS, "CBV, SRV, UAV or Sampler"))
            return
        if key in element.values:
            raise element.error(f"{key or 'the register'} is given twice")
        element.values[key] = [self._word()]
        while self._accept("|"):
            element.values[key].append(self._word())
