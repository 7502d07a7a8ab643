"""A statement in colour: exactly as written, or shortened with its operands labelled."""

import re
from functools import lru_cache
from itertools import chain, repeat

from ...compiler.bindings.counter_order import BINDING_SET
from ...compiler.bindings.handle_types import handle_type
from ...compiler.bindings.intrinsics import COUNTER_FROM_BINDING, resource_intrinsic, roles_of
from ...compiler.bindings.shader import Shader
from ...compiler.ir.blocks import head
from ...compiler.ir.calls import Call, instruction_operands, parse_call, value_of
from ...compiler.ir.tokens import NAME, STRING, blank_comments, tokenize, unspell
from ...compiler.ir.types import Malformed, first_type, starts_type
from ...compiler.passes.directx.lowering import OPERATIONS
from .rows import Span, prose

_LONGEST = 4000
_ROLES = {
    "local": "value",
    "global": "name",
    "word": "keyword",
    "mark": "",
    "metadata": "muted",
    "label": "title",
}
_OTHER_OPERANDS = {"getpointer": ("", "index"), "updatecounter": ("", "delta")}
_NOISE = re.compile(
    rf"({STRING})|(?<![-\w$.%@])(?:tail|noundef|nonnull|reassoc|nnan|ninf|nsz|arcp|afn|contract"
    r"|(?:local_)?unnamed_addr|nofpclass\([^)]*\))\s+|,\s*(?:align \d+|![a-z][\w.]* !\d+)"
)
_TARGET_TYPE = re.compile(rf'target\((?>(?:[^()"]|{STRING}|\((?>(?:[^()"]|{STRING})*)\))*)\)')
_INTRINSIC = re.compile(rf'@(?="?llvm\.){NAME}')
_RESULT = re.compile(rf"([%@]{NAME}) = ")
_DIRECTX_WORDS = {"set": "space", "binding": "register"}
_SUFFIX = re.compile(r"\.(?:t(?:spirv|dx)\.|s_|sl_|[pifav]\d).*")


def coloured(text: str) -> list[Span]:
    text = text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
    spans: list[Span] = []
    end = 0
    for token in tokenize(text):
        is_type = token.kind == "word" and starts_type(token)
        role = "type" if is_type else _ROLES.get(token.kind, token.kind)
        start, end = end, token.start + len(token.text)
        spans.append((text[start:end], role))
    return spans


def short_name(callee: str) -> str:
    """`@llvm.spv.resource.getpointer.p11.tspirv...` is `getpointer`."""
    name = unspell(callee)
    if not name.startswith(("llvm.", "dx.op.")):
        return callee
    return re.sub(
        r"^(?:dx\.op\.|llvm\.(?:(?:spv|dx|experimental)\.)?(?:resource\.)?)",
        "",
        _SUFFIX.sub("", name),
    )


@lru_cache(maxsize=2048)
def shortened(text: str, shader: Shader | None = None) -> tuple[str, tuple[Span, ...]]:
    """An instruction's result, and the rest on one line. With its shader, names are looked up."""
    code, call = _read(text)
    if call:
        return call.result, tuple(_call(call, text, shader))
    code = _NOISE.sub(lambda match: match[1] or "", code)
    code = _INTRINSIC.sub(lambda match: "@" + short_name(match[0]), code)
    result = _RESULT.match(code)
    code = code[result.end() :] if result else code
    spans: list[Span] = []
    start = 0
    for match in _TARGET_TYPE.finditer(code):
        lead = code[start : match.start()]
        name = " " * lead.endswith(" ") + (_handle_name(match[0]) or match[0])
        spans += [*coloured(lead), (name, "type")]
        start = match.end()
    return result[1] if result else "", (*spans, *coloured(code[start:]))


def one_line(text: str, shader: Shader | None = None) -> list[Span]:
    result, rest = shortened(text, shader)
    return [*coloured(result), (" = " * bool(result), ""), *rest]


@lru_cache(maxsize=2048)
def terse(text: str, shader: Shader) -> tuple[str, tuple[Span, ...]]:
    """Shorter still, for a graph whose edges already show where a handle comes from."""
    code, call = _read(text)
    if call is None:
        result, opcode = head(code)
        if opcode in ("", "phi"):
            return shortened(text, shader)
        parts = instruction_operands(_NOISE.sub(lambda match: match[1] or "", code))
        values = map(value_of, parts[opcode in ("load", "getelementptr") :])
        return result, ((opcode, "keyword"), *coloured(" " + ", ".join(values)))
    labels = _labels(call, text, shader)
    given = dict(zip(labels, map(value_of, call.arguments), strict=False))
    if "handlefrom" not in call.callee and "opcode" not in given:
        values = map(value_of, call.arguments[bool(labels) :])
        shown = [value for value in values if value.startswith("%") or len(value) < 6]
    else:
        place = [given[key] for key in ("set", "space", "binding", "register") if key in given]
        shown = [f"ID {given['order']}"] if "order" in given else []
        if len(place) == 2 and "opcode" not in given:
            shown.append(":".join(place) if "set" in given else f"reg {place[1]}")
        keys = ("register", "index", "properties", "delta")["opcode" not in given :]
        shown += [_bare(given[key]) for key in keys if key in given and given.get("range") != "1"]
        shown += ["non-uniform"] * (given.get("nonuniform") == "true")
    return call.result, ((short_name(call.callee), "call"), *prose(f"({', '.join(shown)})"))


def _read(text: str) -> tuple[str, Call | None]:
    code = " ".join(blank_comments(text[:_LONGEST]).split())
    return code, parse_call(code)


def _bare(constant: str) -> str:
    return re.sub(r"(?<=[{,] )i(?:32|8) ", "", constant)


def _handle_name(text: str) -> str:
    try:
        return handle_type(first_type(text)).hlsl if "target(" in text else ""
    except Malformed:
        return ""


def _labels(call: Call, text: str, shader: Shader | None) -> tuple[str, ...]:
    name = short_name(call.callee)
    if name in OPERATIONS:
        return ("opcode", *OPERATIONS[name][1].split())
    prefix, intrinsic = resource_intrinsic(call.callee)
    if intrinsic == COUNTER_FROM_BINDING:
        if shader is None:
            return ()
        if handle := shader.explicit_counters.get(text):
            return tuple(handle.operands)
        if shader.counter_order == BINDING_SET:
            return "main", "binding", "set"
    roles = roles_of(intrinsic, call.arguments) or _OTHER_OPERANDS.get(intrinsic, ())
    return tuple(_DIRECTX_WORDS.get(role, role) for role in roles) if prefix == "dx" else roles


def _call(call: Call, text: str, shader: Shader | None) -> list[Span]:
    spans: list[Span] = []
    labels = chain(_labels(call, text, shader), repeat(""))
    for label, argument in zip(labels, call.arguments, strict=False):
        value = _bare(value_of(argument))
        if label == "name" and shader and (name := shader.module.string(value)) is not None:
            value = f'"{name}"'
        if label != "opcode":
            named = f"{label}: " if label not in ("", "main", "handle") else ""
            spans += [(", " * bool(spans), ""), (named, "muted"), *coloured(value)]
    type = _handle_name(call.returns) if shader else ""
    typed = [(" : ", "muted"), (type, "type")] if type else []
    return [(short_name(call.callee), "call"), ("(", ""), *spans, (")", ""), *typed]
