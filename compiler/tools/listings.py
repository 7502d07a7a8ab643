"""Reads the resources out of the listings that compilers print: SPIR-V text and DXIL text."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..limits import U32
from ..model.place import Register, RegisterClass

_BINDING_ROW = re.compile(
    r"^; (\S*) +(?:cbuffer|tbuffer|sampler|texture|SRV|UAV).*?[ \d](cb|[tus])(\d+)(?:,space(\d+))?"
    r"(?: +(\d+)| *unbounded)\s*$",
    re.MULTILINE,
)
"""A row of DXIL's table of bindings. A column that is full runs into the next with no space."""


class ListedVariable(NamedTuple):
    name: str
    set: int
    binding: int
    count: int  # type: ignore[assignment]
    """The length of an array, or 0 if it is unbounded."""


def listed_registers(listing: bytes) -> list[tuple[str, Register]]:
    """Return the name and the registers of each row in a DXIL listing's table of bindings."""
    table = listing.decode(errors="replace").partition("; Resource Bindings:")[2]
    rows = []
    for name, prefix, first, space, count in _BINDING_ROW.findall(table):
        register_class = RegisterClass.of_letter(prefix[-1])
        rows.append((name, Register(int(space or 0), int(first), register_class, int(count or 0))))
    return rows


def listed_variables(listing: bytes) -> set[ListedVariable]:
    """Return the variables that have a binding in the SPIR-V text of LLVM's backend."""
    text = listing.decode(errors="backslashreplace")
    names = dict(re.findall(r'OpName (%\d+) "((?:[^"\\]|\\.)*)"', text))
    sets = dict(re.findall(r"OpDecorate (%\d+) DescriptorSet (\d+)", text))
    instructions = {id: words.split() for id, words in re.findall(r"(%\d+) = (Op.*)", text)}
    variables = set()
    for id, binding in re.findall(r"OpDecorate (%\d+) Binding (\d+)", text):
        name = re.sub(r'\\(["\\])', r"\1", names.get(id, ""))
        variables.add(ListedVariable(name, int(sets[id]), int(binding), _length(instructions, id)))
    return variables


def _length(instructions: Mapping[str, list[str]], variable: str) -> int:
    """Return a variable's count of descriptors. `instructions` has the words of each id."""
    pointer = instructions[variable][1]
    pointee = instructions[pointer][2]
    match instructions[pointee]:
        case ["OpTypeRuntimeArray", *_]:
            return 0
        case ["OpTypeArray", _, constant, *_]:
            length = int(instructions[constant][2])
            return 0 if length == U32 else length
    return 1
