"""Reads DXIL's metadata: the table of resources, the shader model and the entry points."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from ...ir.calls import integer, value_of
from ...ir.metadata import named_nodes, node_operands
from ...ir.module import Module
from ...ir.tokens import references, unescape, unspell
from ...limits import U32
from ...model.place import RegisterClass
from ...model.resource_type import ResourceKind, ResourceType
from ..dxil.tables import SHADER_KINDS
from .types import type_of_record

_PROFILES = {"ps": 0, "vs": 1, "gs": 2, "hs": 3, "ds": 4, "cs": 5, "lib": 6, "ms": 13, "as": 14}
"""For the first word of each profile, its position in `SHADER_KINDS`."""
_HULL_TAG, _THREADS_TAG, _KIND_TAG, _MESH_TAG, _AMPLIFICATION_TAG = 3, 4, 8, 9, 10
_TABLE_ROW = re.compile(r"^; (\S+) .*[ a-z](CB|[TUS])(\d+) *(?:cb|[tus])\d", re.MULTILINE)
"""Matches a row of the table of bindings. A full column runs into the next with no space."""
_ID_PREFIXES = dict(zip(RegisterClass, ("T", "U", "CB", "S"), strict=True))


class ListedRecord(NamedTuple):
    """One resource of `!dx.resources`."""

    statement: int
    number: int
    """The record's ID within its register class."""
    name: str | None
    type: ResourceType
    space: int
    lower: int
    """The first register, which is `U32` if a library has left the resource unbound."""
    length: int
    variable: str | None
    """The global through which a library reaches the resource."""
    has_counter: bool


class ListedEntry(NamedTuple):
    """One entry point of `!dx.entryPoints`."""

    name: str
    shader_type: str
    functions: list[str]
    """The entry point's function and, for a hull shader, its patch constant function."""
    threads: list[int]
    inputs: Mapping[int, str]
    """The semantic of each input, by the number that `loadInput` takes."""


def read_records(module: Module) -> list[ListedRecord]:
    """Read the resources that `!dx.resources` lists.

    DXC strips the names from the metadata, so they are taken from the table in its comment.
    """
    table = module.text.partition("; Resource Bindings:")[2].partition("\ntarget ")[0]
    names = {prefix + number: name for name, prefix, number in _TABLE_ROW.findall(table)}
    records = []
    for lists in named_nodes(module, "!dx.resources"):
        for register_class, listed in zip(RegisterClass, lists, strict=False):
            for node in node_operands(module, listed):
                with _malformed(module, node, "record of a resource"):
                    records.append(_record(module, node, register_class, names))
    return records


def _record(
    module: Module, node: str, register_class: RegisterClass, names: Mapping[str, str]
) -> ListedRecord:
    number, symbol, name, space, lower, size, detail, *rest = node_operands(module, node)
    if register_class == RegisterClass.CBV:
        kind = ResourceKind.CBuffer
    elif register_class == RegisterClass.SAMPLER:
        kind = ResourceKind.Sampler
    else:
        kind = ResourceKind(_number(detail))
    symbols = references(symbol)
    struct = next((unspell(name) for name in symbols if name[0] == "%"), "")
    type = type_of_record(register_class, kind, struct)
    if kind == ResourceKind.Sampler and _number(detail) == 1:
        type = type._replace(hlsl="SamplerComparisonState")
    return ListedRecord(
        statement=module.metadata[node],
        number=_number(number),
        name=_string(name) or names.get(f"{_ID_PREFIXES[register_class]}{_number(number)}"),
        type=type,
        space=_number(space),
        lower=_number(lower),
        length=0 if _number(size) == U32 else _number(size),
        variable=next((name for name in symbols if name[0] == "@"), None),
        has_counter=register_class == RegisterClass.UAV and bool(_number(rest[1])),
    )


def read_profile(module: Module) -> tuple[str, tuple[int, int]] | None:
    """Return the type of shader and the shader model, if the metadata states them."""
    for operands in named_nodes(module, "!dx.shaderModel"):
        with _malformed(module, "!dx.shaderModel", "shader model"):
            profile, major, minor = operands
            return SHADER_KINDS[_PROFILES[_string(profile)]], (_number(major), _number(minor))
    return None


def read_entries(module: Module, shader_type: str) -> list[ListedEntry]:
    """Read the entry points that `!dx.entryPoints` lists.

    An entry point that states no shader type gets `shader_type`, which is the module's.
    """
    entries = []
    for node in node_operands(module, "!dx.entryPoints"):
        with _malformed(module, node, "entry point"):
            operands = node_operands(module, node)
            if operands[0] != "null":  # A library's first node stands for the whole module.
                entries.append(_entry(module, operands, shader_type))
    return entries


def _entry(module: Module, operands: list[str], shader_type: str) -> ListedEntry:
    function, name, signatures, _, tagged = operands
    pairs = node_operands(module, tagged)
    properties = dict(zip(map(_number, pairs[::2]), pairs[1::2], strict=True))
    if _KIND_TAG in properties:
        shader_type = SHADER_KINDS[_number(properties[_KIND_TAG])]
    hull_state = node_operands(module, properties.get(_HULL_TAG, ""))
    symbols = references(" ".join([function, *hull_state[:1]]))
    threads = properties.get(_THREADS_TAG, "")
    for tag in properties.keys() & {_MESH_TAG, _AMPLIFICATION_TAG}:
        threads = node_operands(module, properties[tag])[0]
    input_signature = next(iter(node_operands(module, signatures)), "")
    inputs = (node_operands(module, node) for node in node_operands(module, input_signature))
    return ListedEntry(
        _string(name),
        shader_type,
        [symbol for symbol in symbols if symbol in module.functions],
        list(map(_number, node_operands(module, threads))),
        {_number(number): _string(semantic) for number, semantic, *_ in inputs},
    )


def _number(operand: str) -> int:
    if (number := integer(value_of(operand))) is None:
        raise ValueError(operand)
    return number


def _string(operand: str) -> str:
    return unescape(operand.partition('"')[2].removesuffix('"'))


@contextmanager
def _malformed(module: Module, node: str, subject: str) -> Iterator[None]:
    """Turn a missing or unexpected operand of a node into an error on the node's line."""
    try:
        yield
    except (LookupError, ValueError):
        raise module.error(module.metadata.get(node, 0), f"this {subject} is malformed") from None
