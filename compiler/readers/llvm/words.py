"""Translates LLVM's operators, functions, methods, constants and names into HLSL's words."""

import re
import struct

from ...ir.calls import instruction_operands, value_of
from ...ir.tokens import unspell

OPERATORS = {
    **{"add": "+", "fadd": "+", "sub": "-", "fsub": "-", "mul": "*", "fmul": "*"},
    **{"udiv": "/", "sdiv": "/", "fdiv": "/", "urem": "%", "srem": "%", "frem": "%"},
    **{"shl": "<<", "lshr": ">>", "ashr": ">>", "and": "&", "or": "|", "xor": "^"},
}
COMPARISONS = {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}
CASTS = {"fptoui": "(uint)", "fptosi": "(int)", "uitofp": "(float)", "sitofp": "(float)"}
SILENT = frozenset({"zext", "sext", "trunc", "fpext", "fptrunc", "bitcast", "freeze"})
"""HLSL makes these conversions without a cast."""
SYSTEM_VALUES = {
    "thread.id": "SV_DispatchThreadID",
    "group.id": "SV_GroupID",
    "thread.id.in.group": "SV_GroupThreadID",
    "flattened.thread.id.in.group": "SV_GroupIndex",
    "threadId": "SV_DispatchThreadID",
    "groupId": "SV_GroupID",
    "threadIdInGroup": "SV_GroupThreadID",
    "flattenedThreadIdInGroup": "SV_GroupIndex",
}
_FUNCTIONS = {
    **dict.fromkeys(("fdot", "sdot", "udot", "dot2", "dot3", "dot4"), "dot"),
    **dict.fromkeys(("nclamp", "sclamp", "uclamp"), "clamp"),
    **dict.fromkeys(("maxnum", "smax", "umax"), "max"),
    **dict.fromkeys(("minnum", "smin", "umin"), "min"),
    **{"fabs": "abs", "powi": "pow", "roundeven": "round", "fmuladd": "mad"},
    **{"ddx.coarse": "ddx", "ddy.coarse": "ddy", "matrix.multiply": "mul"},
    **{"firstbituhigh": "firstbithigh", "firstbitshigh": "firstbithigh", "ctpop": "countbits"},
    "nonuniformindex": "NonUniformResourceIndex",
}
_METHOD_WORDS = re.compile(
    r"sample|gather|load|store|get|calculate|cmp|level|zero|bias|grad|[a-z]+"
)
_METHOD_NOISE = re.compile(r"\.(?:typedbuffer|rawbuffer|cbufferrow|clamp|level$|x$|xy$).*")
_SUFFIX = re.compile(r"\.(?:t(?:spirv|dx)\.|s_|sl_|[pifav]\d).*")
_PREFIX = re.compile(r"^(?:dx\.op\.|llvm\.(?:(?:spv|dx|experimental|outline)\.)?(?:resource\.)?)")
_TEMPORARY = re.compile(
    r"(?:|add|sub|mul|div|rem|and|or|xor|not|neg|fneg|shl|shr|inc|dec|cmp|cond|conv|call|cast|h"
    r"|tobool|lnot|tmp|ref|agg|hlsl|elt|spv|dx|splat|scalar|spec|retval|storemerge|idxprom|gep"
    r"|vec(?:ext|ins|init)|matrix\w*|matins|arrayidx|arrayinit|loadedv|storedv|indvars|exitcond"
    r"|lcssa|cbuf\w*|bf|narrow|reass|factor|invariant|op|this|mat"
    r"|compute|load|sample|query|atomic|input|uniform|wave|effect|again|nonuniform)\d*"
)
"""Matches the names that clang, LLVM's passes and our outline make up for values."""
_INLINED = re.compile(r"\.(?:i\d*|lcssa)(?:\.|$)")
_MANGLED = re.compile(r"_Z[A-Z]*(?=\d)")
_LENGTH = re.compile(r"[0-9]{1,3}")
_COMPONENTS = "xyzw"


def short_name(callee: str) -> str:
    """Strip an intrinsic's prefix and type suffixes.

    `@llvm.spv.resource.getpointer.p11.tspirv...` gives `getpointer`.
    """
    name = unspell(callee)
    if not name.startswith(("llvm.", "dx.op.")):
        return callee
    return _PREFIX.sub("", _SUFFIX.sub("", name))


def function_word(callee: str) -> str:
    """Return what HLSL calls an intrinsic or a function: `@llvm.fabs.f32` gives `abs`."""
    name = short_name(callee)
    return demangled(name) if name.startswith("@") else _FUNCTIONS.get(name, name)


def method_word(callee: str) -> str:
    """Return the HLSL method for an intrinsic: `samplecmplevelzero` gives `SampleCmpLevelZero`."""
    return "".join(map(str.title, _METHOD_WORDS.findall(_METHOD_NOISE.sub("", short_name(callee)))))


def demangled(symbol: str) -> str:
    """Demangle a function's name: `@_ZN5Light5shadeEv` gives `Light::shade`."""
    name = unspell(symbol)
    if not (mangled := _MANGLED.match(name)):
        return name
    position, parts = mangled.end(), list[str]()
    while (length := _LENGTH.match(name, position)) and ("N" in mangled[0] or not parts):
        position = length.end() + int(length[0])
        parts.append(name[length.end() : position])
    return "::".join(parts)


def written_name(result: str, opcode: str = "") -> str:
    """Return a value's name if it comes from the source, or "" for clang's `%12` or `%add.i`.

    In inlined code, only a phi keeps its variable's name, and only a pointer keeps its field's.
    """
    name = unspell(result) if result else ""
    stem = name.partition(".")[0]
    if _TEMPORARY.fullmatch(stem) or ".sroa" in name:
        return ""
    if _INLINED.search(name):
        return stem.rstrip("0123456789") if opcode in ("phi", "getelementptr") else ""
    return name


def constant(value: str) -> str:
    """Spell a constant as HLSL would, with a float cut to four significant digits."""
    if value.startswith(("splat (", "<")):
        inner = value.removeprefix("splat ")[1:-1]
        elements = [constant(value_of(element)) for element in instruction_operands(inner)]
        return elements[0] if len(set(elements)) == 1 else f"{{{', '.join(elements)}}}"
    if bits := re.fullmatch(r"f?0x([0-9A-Fa-f]{8}|[0-9A-Fa-f]{16})", value):
        (number,) = struct.unpack(">f" if len(bits[1]) == 8 else ">d", bytes.fromhex(bits[1]))
        return f"{number:.4g}"
    if re.fullmatch(r"-?[0-9]+\.[0-9]*(?:e[-+]?[0-9]+)?", value):
        return f"{float(value):.4g}"
    return "0" if value == "zeroinitializer" else value


def swizzle(indices: str) -> str:
    """Return `.xy` for the constant `{0, 1}`, and nothing for a constant that is no swizzle."""
    numbers = indices.strip("{}").split(", ")
    known = [_COMPONENTS[int(number)] for number in numbers if number in ("0", "1", "2", "3")]
    given = [number for number in numbers if number not in ("poison", "undef")]
    return "." + "".join(known) if known and len(known) == len(given) <= 4 else ""
