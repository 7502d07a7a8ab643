"""Parses the text of a root signature, by the grammar that DXC accepts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...model.application import Application
from ...model.place import Register, RegisterClass
from ...model.root_signature import APPEND, LOCAL_FLAG, ROOT_FLAGS, SignatureBuilder, TableRange
from ...model.span import Span
from ...prose import listed
from .signature_tokens import SignatureWords, TextPiece
from .signature_values import (
    CONSTANTS_ARGUMENTS,
    DESCRIPTOR_ARGUMENTS,
    RANGE_ARGUMENTS,
    SAMPLER_ARGUMENTS,
    TABLE_ARGUMENTS,
    ReadValue,
    read_register,
    read_root_flags,
)

_CLASSES = {register_class.lower(): register_class for register_class in RegisterClass}
_MOST_ANISOTROPY = 16
_LOD_BIAS_RANGE = -16, 15.99


class _Element(NamedTuple):
    """The parsed arguments of an element such as `SRV(t0, space = 1)`."""

    register: int
    values: Mapping[str, float]
    span: Span

    def number(self, key: str, default: int = 0) -> int:
        return int(self.values.get(key, default))


def parse_signature(
    pieces: Sequence[TextPiece], used_at: Span, is_global: bool, has_flags: bool
) -> Application:
    """Parse a root signature. Raises `InputError`.

    `is_global` is true for the signature of an entry point, which may not be a local one.
    `has_flags` is false for version 1.0, whose descriptors take no flags.
    """
    return _SignatureParser(SignatureWords(pieces, used_at), is_global, has_flags).parse()


class _SignatureParser:
    def __init__(self, words: SignatureWords, is_global: bool, has_flags: bool):
        self._words = words
        self._is_global, self._has_flags = is_global, has_flags
        self._builder = SignatureBuilder(words.span(0, 0))
        self._has_root_flags = False
        self._spelled: dict[str, str] = {}
        """The text of each named argument as it was last written."""

    def parse(self) -> Application:
        while self._words.peek():
            self._parameter()
            if self._words.peek():
                self._words.expect(",")
        return self._builder.finish()

    def _parameter(self) -> None:
        match name := self._words.peek().lower():
            case "rootflags":
                self._root_flags()
            case "rootconstants":
                self._constants()
            case "descriptortable":
                self._table()
            case "staticsampler":
                self._sampler()
            case "cbv" | "srv" | "uav":
                element = self._element(_CLASSES[name], DESCRIPTOR_ARGUMENTS)
                place = Register(element.number("space"), element.register, _CLASSES[name])
                flags, visibility = element.number("flags"), element.number("visibility")
                self._builder.descriptor(place, flags, visibility, element.span)
            case _:
                raise self._words.unexpected("a parameter such as CBV or DescriptorTable")

    def _root_flags(self) -> None:
        words, first = self._words, self._words.index
        if self._has_root_flags:
            raise words.error("RootFlags is given twice; join the flags with |")
        self._has_root_flags = True
        words.take()
        words.expect("(")
        self._builder.flags = read_root_flags(words)
        words.expect(")")
        if self._is_global and self._builder.flags >> ROOT_FLAGS.index(LOCAL_FLAG) & 1:
            what = f"the root signature of an entry point cannot have {LOCAL_FLAG}"
            self._builder.add_flaw(words.span(first, words.index - 1), what, "remove the flag")

    def _constants(self) -> None:
        first, element = self._words.index, self._element(RegisterClass.CBV, CONSTANTS_ARGUMENTS)
        if "num32BitConstants" not in element.values:
            raise self._words.error("RootConstants needs num32BitConstants", first)
        space, dwords = element.number("space"), element.number("num32BitConstants")
        visibility = element.number("visibility")
        self._builder.constants(element.register, space, dwords, visibility, element.span)

    def _table(self) -> None:
        words, first = self._words, self._words.index
        values: dict[str, float] = {}
        ranges = []
        for _ in self._arguments():
            if words.peek(1) == "=":
                self._named_argument(TABLE_ARGUMENTS, values)
            else:
                ranges.append(self._range())
        span = words.span(first, words.index - 1)
        if not ranges:
            self._builder.add_flaw(span, "this table has no ranges", "add a range, or remove it")
        self._builder.table(ranges, int(values.get("visibility", 0)), span)

    def _range(self) -> TableRange:
        if (register_class := _CLASSES.get(self._words.peek().lower())) is None:
            raise self._words.unexpected("CBV, SRV, UAV or Sampler")
        element = self._element(register_class, RANGE_ARGUMENTS)
        return TableRange(
            register_class,
            element.number("numDescriptors", 1),
            element.register,
            element.number("space"),
            element.number("flags"),
            element.number("offset", APPEND),
            element.span,
        )

    def _sampler(self) -> None:
        builder, element = self._builder, self._element(RegisterClass.SAMPLER, SAMPLER_ARGUMENTS)
        register, values, span = element
        state = tuple(
            f"{key} = {self._spelled[key]}" for key in values if key not in ("space", "visibility")
        )
        space, visibility = element.number("space"), element.number("visibility")
        builder.sampler(register, space, visibility, span, state)
        if (anisotropy := element.number("maxAnisotropy")) > _MOST_ANISOTROPY:
            what = f"maxAnisotropy is {anisotropy}, and the limit is {_MOST_ANISOTROPY}"
            builder.add_flaw(span, what, f"use {_MOST_ANISOTROPY} or less")
        lowest, highest = _LOD_BIAS_RANGE
        if not lowest <= (bias := values.get("mipLODBias", 0)) <= highest:
            what = f"mipLODBias is {bias:g}, which is out of range"
            builder.add_flaw(span, what, f"use a bias from {lowest} to {highest}")

    def _element(self, register_class: RegisterClass, known: Mapping[str, ReadValue]) -> _Element:
        """Parse an element that has one register, and any of the `known` named arguments."""
        words, first, register = self._words, self._words.index, None
        values: dict[str, float] = {}
        for _ in self._arguments():
            if words.peek(1) == "=":
                self._named_argument(known, values)
            elif register is None:
                register = read_register(words, register_class)
            else:
                raise words.unexpected("an argument such as space = 1 after the register")
        if register is None:
            raise words.error(f"a register such as {register_class.letter}0 is needed", first)
        return _Element(register, values, words.span(first, words.index - 1))

    def _arguments(self) -> Iterator[None]:
        """Take an element's name and punctuation, and yield wherever an argument must stand."""
        self._words.take()
        self._words.expect("(")
        yield
        while not self._words.accept(")"):
            self._words.expect(",")
            yield

    def _named_argument(self, known: Mapping[str, ReadValue], values: dict[str, float]) -> None:
        """Parse an argument such as `space = 1`, and add it to `values`."""
        words = self._words
        key = next((key for key in known if key.lower() == words.peek().lower()), None)
        if key is None:
            raise words.unexpected(f"one of {listed(known)}")
        if key in values:
            raise words.error(f"{key} is given twice")
        if key == "flags" and not self._has_flags:
            raise words.error("version 1.0 has no flags on descriptors")
        words.take()
        words.expect("=")
        first = words.index
        values[key] = known[key](words)
        self._spelled[key] = words.taken_since(first)
