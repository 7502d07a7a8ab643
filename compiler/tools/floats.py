"""Rewrites the float literals of any LLVM, exactly, in the hexadecimal form that LLVM 22 reads."""

import re
import struct

from ..ir.tokens import COMMENT, NAME, STRING

_LITERAL = re.compile(
    rf"{COMMENT}|{STRING}|[%@!#]{NAME}|\b(?P<type>half|float|double)\b"
    r"|(?<![\w.])(?:f0x(?P<bits>[0-9A-Fa-f]+)"
    r"|(?P<hex>[-+]?0x[0-9A-Fa-f]+\.[0-9A-Fa-f]*p[-+]?\d+)"
    r"|(?P<decimal>[-+]?\d+\.\d*(?:[eE][-+]?\d+)?)(?![\w.:])"
    r"|[-+](?P<special>inf|qnan|s?nan)\b(?:\((?P<payload>0x[0-9A-Fa-f]+)\))?)"
)
_FORMATS = {"half": ("e", 16, 10), "float": ("f", 32, 23), "double": ("d", 64, 52)}
"""For each type: its `struct` code, its width in bits, and the width of its fraction."""


def exact_floats(statement: str) -> str:
    """Rewrite a statement's float literals. Each has the float type last named before it."""
    type = ""

    def rewrite(match: re.Match[str]) -> str:
        nonlocal type
        if match["type"]:
            type = match["type"]
        elif type and match.lastgroup:
            return _spell(_bits(match, type), type)
        return match[0]

    return _LITERAL.sub(rewrite, statement)


def _bits(match: re.Match[str], type: str) -> int:
    code, width, fraction = _FORMATS[type]
    sign_bit = 1 << (width - 1)
    infinity = sign_bit - (1 << fraction)
    sign = sign_bit if match[0].startswith("-") else 0
    if match["bits"]:
        return int(match["bits"], 16) % (1 << width)
    if special := match["special"]:
        quiet = 1 << (fraction - 1) if special in ("qnan", "nan") else 0
        return sign | infinity | quiet | int(match["payload"] or "0", 0)
    try:
        value = float.fromhex(match["hex"]) if match["hex"] else float(match["decimal"])
        return int.from_bytes(struct.pack(f">{code}", value))
    except OverflowError:
        return sign | infinity


def _spell(bits: int, type: str) -> str:
    if type == "half":
        return f"0xH{bits:04X}"
    if type == "float" and bits >> 23 & 0xFF == 0xFF:
        # Widening a NaN in hardware would make it quiet.
        bits = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    elif type == "float":
        bits = int.from_bytes(struct.pack(">d", *struct.unpack(">f", bits.to_bytes(4))))
    return f"0x{bits:016X}"
