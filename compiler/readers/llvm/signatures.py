"""Reads the root signatures that clang leaves in `!dx.rootsignatures`."""

from collections.abc import Callable
from typing import NamedTuple

from ...ir.module import Module
from ...ir.tokens import blank_comments, references, unspell
from ...limits import U32
from ...model.application import Application
from ...model.place import Register, RegisterClass
from ...model.root_signature import SignatureBuilder, TableRange
from ...model.span import Span

_CLASSES = {register_class.value: register_class for register_class in RegisterClass}


class _Node(NamedTuple):
    """The operands of a metadata node, with its place in the file."""

    words: list[str]
    span: Span

    def numbers(self, start: int, stop: int) -> list[int]:
        return [int(word.split()[-1]) & U32 for word in self.words[start:stop]]


def read_signatures(module: Module, span_of: Callable[[int], Span]) -> dict[str, Application]:
    """Return each entry point's root signature. `span_of` gives the place of a statement."""

    def node(name: str) -> _Node:
        id = module.metadata[name]
        inside = blank_comments(module.statements[id]).partition("{")[2].rpartition("}")[0]
        return _Node([word.strip() for word in inside.split(",") if word.strip()], span_of(id))

    if (listing := module.metadata.get("!dx.rootsignatures")) is None:
        return {}
    signatures = {}
    try:
        for entry in node("!dx.rootsignatures").words:
            function, elements, *_ = node(entry).words
            builder = SignatureBuilder(node(elements).span)
            for name in node(elements).words:
                _add(builder, node(name), node)
            signatures[unspell(next(iter(references(function)), "@"))] = builder.finish()
    except (LookupError, ValueError):
        raise module.error(listing, "the metadata of this root signature is malformed") from None
    return signatures


def _add(builder: SignatureBuilder, element: _Node, node: Callable[[str], _Node]) -> None:
    """Add one element of a root signature. `node` looks up a metadata node by its name."""
    span = element.span
    match element.words[0].strip('!"'):
        case "RootFlags":
            (builder.flags,) = element.numbers(1, 2)
        case "RootConstants":
            visibility, register, space, dwords = element.numbers(1, 5)
            builder.constants(register, space, dwords, visibility, span)
        case "StaticSampler":
            register, space, visibility = element.numbers(11, 14)
            builder.sampler(register, space, visibility, span)
        case "DescriptorTable":
            (visibility,) = element.numbers(1, 2)
            builder.table([_range(node(name)) for name in element.words[2:]], visibility, span)
        case name:
            visibility, register, space, flags = element.numbers(1, 5)
            place = Register(space, register, _CLASSES[name.removeprefix("Root")])
            builder.descriptor(place, flags, visibility, span)


def _range(element: _Node) -> TableRange:
    length, register, space, offset, flags = element.numbers(1, 6)
    register_class = _CLASSES[element.words[0].strip('!"')]
    return TableRange(register_class, length, register, space, flags, offset, element.span)
