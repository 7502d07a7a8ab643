"""Makes a SPIR-V module into the one shader that a pipeline runs, as a driver does first."""

from array import array
from collections.abc import Iterator, Mapping

from ...errors import InputError
from ...prose import listed
from ..spirv.instructions import EXECUTION_MODELS, HEADER_WORDS

_MAGIC = 0x07230203
_ENTRY_POINT, _FUNCTION, _DECORATE, _SPEC_ID = 15, 54, 71, 1
_SPEC_TRUE, _SPEC_FALSE, _SPEC_CONSTANT = 48, 49, 50


def specialized(
    file: str, code: bytes, entry: str, shader_type: str, values: Mapping[int, bytes]
) -> bytes:
    """Return the module with only one entry point, and with `values` as its constants' defaults.

    Code that is not well formed is returned as it is, so that the SPIR-V reader reports it.
    """
    words = array("I", code[: len(code) // 4 * 4])
    if words[:1].tolist() != [_MAGIC]:
        return code
    given: dict[int, bytes] = {}  # The values, by the ids of their constants.
    others: dict[int, str] = {}  # The names of the other entry points, by their positions.
    has_entry = False
    for start, opcode, operands in _declarations(words):
        if opcode == _ENTRY_POINT and len(operands) > 2:
            name = operands[2:].tobytes().partition(b"\0")[0].decode(errors="replace")
            if name == entry and EXECUTION_MODELS.get(operands[0]) == shader_type:
                has_entry = True
            else:
                others[start] = name
        elif opcode == _DECORATE and len(operands) == 3 and operands[1] == _SPEC_ID:
            if operands[2] in values:
                given[operands[0]] = values[operands[2]]
        elif _SPEC_TRUE <= opcode <= _SPEC_CONSTANT and len(operands) > 1 and operands[1] in given:
            _set_default(words, start, given[operands[1]])
    if others and not has_entry:
        message = f"the pipeline asks for the {shader_type} entry point '{entry}'"
        raise InputError(file, f"{message}, and the module has only {listed(others.values())}")
    for start in reversed(others):
        del words[start : start + (words[start] >> 16)]
    return words.tobytes()


def _declarations(words: "array[int]") -> Iterator[tuple[int, int, "array[int]"]]:
    """Yield the start, the opcode and the operands of each instruction before the functions."""
    start = HEADER_WORDS
    while start < len(words):
        length, opcode = divmod(words[start], 1 << 16)
        if opcode == _FUNCTION or not 0 < length <= len(words) - start:
            return
        yield start, opcode, words[start + 1 : start + length]
        start += length


def _set_default(words: "array[int]", start: int, value: bytes) -> None:
    """Overwrite the default of the specialization constant whose instruction is at `start`."""
    length, opcode = divmod(words[start], 1 << 16)
    if opcode == _SPEC_CONSTANT:
        size = 4 * (length - 3)
        words[start + 3 : start + length] = array("I", value[:size].ljust(size, b"\0"))
    else:
        words[start] = length << 16 | (_SPEC_TRUE if any(value) else _SPEC_FALSE)
