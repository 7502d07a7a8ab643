"""A statement in colour: exactly as written, or shortened with its operands labelled."""

import re
from functools import lru_cache

from ...compiler.bindings.counter_order import BINDING_SET
from ...compiler.bindings.handle_types import handle_type
from ...compiler.bindings.intrinsics import COUNTER_FROM_BINDING, resource_intrinsic, roles_of
from ...compiler.bindings.shader import Shader
from ...compiler.ir.calls import Call, parse_call, value_of
from ...compiler.ir.tokens import NAME, STRING, blank_comments, tokenize, unspell
from ...compiler.ir.types import Malformed, first_type, starts_type
from ...compiler.passes.directx.lowering import OPERATIONS
from .rows import Span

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
_TARGET_TYPE = re.compile(rf'target\((?:[^()"]|{STRING}|\((?:[^()"]|{STRING})*+\))*+\)')
_INTRINSIC = re.compile(rf'@(?="?llvm\.){NAME}')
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
def shortened(text: str, shader: Shader, terse: bool = False) -> tuple[str, tuple[Span, ...]]:
    """An instruction's result, and the rest on one line. `terse` keeps only what tells calls apart."""
    code = " ".join(blank_comments(text[:_LONGEST]).split())
    try:
        call = parse_call(code)
    except Malformed:
        call = None
    if call:
        return call.result, tuple(_call(call, text, shader, terse))
    code = _NOISE.sub(lambda match: match[1] or "", code)
    code = _INTRINSIC.sub(lambda match: "@" + short_name(match[0]), code)
    if terse:
        code = re.sub(
            r"\bptr(?: addrspace\(\d+\))? |(?:private|internal) (?:constant \[\d+ x i8\]|global) ",
            "",
            code,
        )
    result = re.match(rf"([%@]{NAME}) = ", code)
    code = code[result.end() :] if result else code
    spans: list[Span] = []
    start = 0
    for match in _TARGET_TYPE.finditer(code):
        lead = code[start : match.start()]
        spans += [
            *coloured(lead),
            (" " * lead.endswith(" ") + (_handle_name(match[0]) or match[0]), "type"),
        ]
        start = match.end()
    return result[1] if result else "", (*spans, *coloured(code[start:]))


def _handle_name(text: str) -> str:
    try:
        return handle_type(first_type(text)).hlsl if "target(" in text else ""
    except Malformed:
        return ""


def _labels(call: Call, text: str, shader: Shader) -> tuple[str, ...]:
    name = short_name(call.callee)
    if name in OPERATIONS:
        return ("opcode", *OPERATIONS[name][1].split())
    prefix, intrinsic = resource_intrinsic(call.callee)
    if intrinsic == COUNTER_FROM_BINDING:
        if handle := shader.explicit_counters.get(text):
            return tuple(handle.operands)
        if shader.counter_order == BINDING_SET:
            return "main", "binding", "set"
    roles = roles_of(intrinsic, call.arguments) or _OTHER_OPERANDS.get(intrinsic, ())
    return (
        tuple({"set": "space", "binding": "register"}.get(r, r) for r in roles)
        if prefix == "dx"
        else roles
    )


def _call(call: Call, text: str, shader: Shader, terse: bool) -> list[Span]:
    labels = _labels(call, text, shader)
    parts: list[list[Span]] = []
    for at, argument in enumerate(call.arguments):
        label, value = labels[at] if at < len(labels) else "", value_of(argument)
        if label == "opcode" or (terse and (label in ("name", "range") or value == "false")):
            continue
        if label == "name" and (name := shader.module.string(value)) is not None:
            value = f'"{name}"'
        value = re.sub(r"\bi(?:32|8) ", "", value) if label in ("binding", "properties") else value
        label = "" if label in ("main", "handle") or (terse and value.startswith("{")) else label
        parts.append(
            [(f"{label}{' ' if terse else ': '}" if label else "", "muted"), *coloured(value)]
        )
    name = short_name(call.callee)
    spans: list[Span] = [(name, "call"), ("(", "")]
    for at, part in enumerate(parts):
        spans += [(", " if at else "", ""), *part]
    type = "" if terse else _handle_name(call.returns)
    return [*spans, (")", ""), *([(" : ", "muted"), (type, "type")] if type else [])]
