"""Says which arguments each element of a root signature takes, and reads their values."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from ...limits import U32
from ...model.place import RegisterClass
from ...model.root_signature import APPEND, DATA_FLAGS, ROOT_FLAGS, UNBOUNDED_RANGE, VISIBILITIES
from ...prose import listed
from .signature_tokens import SignatureWords

ReadValue = Callable[[SignatureWords], float]
"""This takes the words of one value, and gives the value as Direct3D numbers it."""

_WHOLE_NUMBER = re.compile(r"\+?0*([0-9]{1,20})")
_REAL_NUMBER = re.compile(r"(?i)([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)f?")
_LARGEST_FLOAT = 3.4028234663852886e38


def _numbered(prefix: str, names: str, first: int = 0) -> dict[str, int]:
    return {prefix + name: number for number, name in enumerate(names.split(), first)}


_VISIBILITIES = _numbered("SHADER_VISIBILITY_", " ".join(VISIBILITIES).upper())
_ADDRESS_MODES = _numbered("TEXTURE_ADDRESS_", "WRAP MIRROR CLAMP BORDER MIRROR_ONCE", 1)
_COMPARISONS = _numbered(
    "COMPARISON_", "NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS", 1
)
_BORDER_COLORS = _numbered(
    "STATIC_BORDER_COLOR_",
    "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT",
)
_INTERPOLATIONS = {
    "MIN_MAG_MIP_POINT": 0x00,
    "MIN_MAG_POINT_MIP_LINEAR": 0x01,
    "MIN_POINT_MAG_LINEAR_MIP_POINT": 0x04,
    "MIN_POINT_MAG_MIP_LINEAR": 0x05,
    "MIN_LINEAR_MAG_MIP_POINT": 0x10,
    "MIN_LINEAR_MAG_POINT_MIP_LINEAR": 0x11,
    "MIN_MAG_LINEAR_MIP_POINT": 0x14,
    "MIN_MAG_MIP_LINEAR": 0x15,
    "ANISOTROPIC": 0x55,
}
_FILTERS = {
    f"FILTER_{reduction}{interpolation}": number << 7 | bits
    for number, reduction in enumerate(("", "COMPARISON_", "MINIMUM_", "MAXIMUM_"))
    for interpolation, bits in _INTERPOLATIONS.items()
}
_ROOT_DESCRIPTOR_FLAGS = {name: bit for name, bit in DATA_FLAGS.items() if name.startswith("DATA_")}
_SAMPLER_FLAGS = {"UINT_BORDER_COLOR": 1, "NON_NORMALIZED_COORDINATES": 2}
"""Version 1.2 has these flags."""


def _read_whole_number(words: SignatureWords, named: Mapping[str, int] = {}) -> int:
    if words.peek().upper() in named:
        return named[words.take().upper()]
    if (match := _WHOLE_NUMBER.fullmatch(words.peek())) is None:
        raise words.unexpected("a whole number in decimal")
    return _take_within_32_bits(words, int(match[1]))


def read_register(words: SignatureWords, register_class: RegisterClass) -> int:
    letter = register_class.letter
    if (match := re.fullmatch(letter + "([0-9]{1,20})", words.peek())) is None:
        raise words.error(f"a register such as {letter}0 is needed, not {words.peek()!r:.40}")
    return _take_within_32_bits(words, int(match[1]))


def _take_within_32_bits(words: SignatureWords, number: int) -> int:
    if number > U32:
        raise words.error(f"{number} does not fit in 32 bits")
    words.take()
    return number


def _read_real_number(words: SignatureWords) -> float:
    if _WHOLE_NUMBER.fullmatch(words.peek()):
        return _read_whole_number(words)
    match = _REAL_NUMBER.fullmatch(words.peek())
    if match is None or abs(float(match[1])) > _LARGEST_FLOAT:
        raise words.unexpected("a number that a float can hold")
    words.take()
    return float(match[1])


def _read_name(words: SignatureWords, known: Mapping[str, int]) -> int:
    if words.peek().upper() not in known:
        raise words.error(f"{words.peek()!r:.60} is none of {listed(known, 3)}")
    return known[words.take().upper()]


def _read_flags(words: SignatureWords, known: Mapping[str, int]) -> int:
    """Read either `0` or names with `|` between them."""
    if re.fullmatch(r"\+?0+", words.peek()):
        return _read_whole_number(words)
    flags = _read_name(words, known)
    while words.accept("|"):
        flags |= _read_name(words, known)
    return flags


def read_root_flags(words: SignatureWords) -> int:
    return _read_flags(words, {name: 1 << bit for bit, name in enumerate(ROOT_FLAGS)})


TABLE_ARGUMENTS: dict[str, ReadValue] = {"visibility": partial(_read_name, known=_VISIBILITIES)}
_PLACE: dict[str, ReadValue] = {"space": _read_whole_number, **TABLE_ARGUMENTS}
CONSTANTS_ARGUMENTS: dict[str, ReadValue] = {"num32BitConstants": _read_whole_number, **_PLACE}
DESCRIPTOR_ARGUMENTS: dict[str, ReadValue] = {
    **_PLACE,
    "flags": partial(_read_flags, known=_ROOT_DESCRIPTOR_FLAGS),
}
RANGE_ARGUMENTS: dict[str, ReadValue] = {
    "numDescriptors": partial(_read_whole_number, named={"UNBOUNDED": UNBOUNDED_RANGE}),
    "space": _read_whole_number,
    "offset": partial(_read_whole_number, named={"DESCRIPTOR_RANGE_OFFSET_APPEND": APPEND}),
    "flags": partial(_read_flags, known=DATA_FLAGS),
}
SAMPLER_ARGUMENTS: dict[str, ReadValue] = {
    **_PLACE,
    "filter": partial(_read_name, known=_FILTERS),
    **{f"address{axis}": partial(_read_name, known=_ADDRESS_MODES) for axis in "UVW"},
    "mipLODBias": _read_real_number,
    "maxAnisotropy": _read_whole_number,
    "comparisonFunc": partial(_read_name, known=_COMPARISONS),
    "borderColor": partial(_read_name, known=_BORDER_COLORS),
    "minLOD": _read_real_number,
    "maxLOD": _read_real_number,
    "flags": partial(_read_flags, known=_SAMPLER_FLAGS),
}
