"""Colours an IR statement, either exactly as written or shortened, with its operands labelled."""

import re
from functools import lru_cache
from itertools import chain, repeat

from ...compiler.ir.blocks import head
from ...compiler.ir.calls import Call, instruction_operands, parse_call, value_of
from ...compiler.ir.tokens import NAME, STRING, blank_comments, tokenize
from ...compiler.ir.types import starts_type
from ...compiler.lowering.code import Code
from ...compiler.lowering.operand_labels import handle_type_name, operand_labels, register_letter
from ...compiler.readers.llvm.words import short_name
from .rows import Fragment, prose

_LONGEST = 4000
_ROLES = {
    "local": "value",
    "global": "name",
    "word": "keyword",
    "mark": "",
    "metadata": "muted",
    "label": "title",
}
_NOISE = re.compile(
    rf"({STRING})|(?<![-\w$.%@])(?:tail|noundef|nonnull|reassoc|nnan|ninf|nsz|arcp|afn|contract"
    r"|(?:local_)?unnamed_addr|nofpclass\([^)]*\))\s+|,\s*(?:align \d+|![a-z][\w.]* !\d+)"
)
_TARGET_TYPE = re.compile(rf'target\((?>(?:[^()"]|{STRING}|\((?>(?:[^()"]|{STRING})*)\))*)\)')
_INTRINSIC = re.compile(rf'@(?="?llvm\.){NAME}')
_RESULT = re.compile(rf"([%@]{NAME}) = ")


def coloured(text: str) -> list[Fragment]:
    text = text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
    fragments: list[Fragment] = []
    end = 0
    for token in tokenize(text):
        is_type = token.kind == "word" and starts_type(token)
        role = "type" if is_type else _ROLES.get(token.kind, token.kind)
        start, end = end, token.start + len(token.text)
        fragments.append((text[start:end], role))
    return fragments


@lru_cache(maxsize=2048)
def shortened(text: str, code: Code | None = None) -> tuple[str, tuple[Fragment, ...]]:
    """Return an instruction's result name, and the rest of the instruction shortened to one line.

    If `code` is given, the names of resources and handle types are looked up in it.
    """
    line, call = _read(text)
    if call:
        return call.result, tuple(_call(call, text, code))
    line = _NOISE.sub(lambda match: match[1] or "", line)
    line = _INTRINSIC.sub(lambda match: "@" + short_name(match[0]), line)
    result = _RESULT.match(line)
    line = line[result.end() :] if result else line
    fragments: list[Fragment] = []
    start = 0
    for match in _TARGET_TYPE.finditer(line):
        lead = line[start : match.start()]
        name = (" " if lead.endswith(" ") else "") + (handle_type_name(match[0]) or match[0])
        fragments += [*coloured(lead), (name, "type")]
        start = match.end()
    return result[1] if result else "", (*fragments, *coloured(line[start:]))


def one_line(text: str, code: Code | None = None) -> list[Fragment]:
    """Return a whole instruction, with its result, shortened to one line."""
    result, rest = shortened(text, code)
    return [*coloured(result), (" = " if result else "", ""), *rest]


@lru_cache(maxsize=2048)
def terse(text: str, code: Code) -> tuple[str, tuple[Fragment, ...]]:
    """Shorten an instruction further, for a graph whose edges already show its operands."""
    line, call = _read(text)
    if call is None:
        result, opcode = head(line)
        if opcode in ("", "phi"):
            return shortened(text, code)
        parts = instruction_operands(_NOISE.sub(lambda match: match[1] or "", line))
        values = map(value_of, parts[1:] if opcode in ("load", "getelementptr") else parts)
        return result, ((opcode, "keyword"), *coloured(" " + ", ".join(values)))
    labels = operand_labels(call, text, code)
    given = dict(zip(labels, map(value_of, call.arguments), strict=False))
    if "handlefrom" not in call.callee and "opcode" not in given:
        values = map(value_of, call.arguments[1:] if labels else call.arguments)
        shown = [value for value in values if value.startswith("%") or len(value) < 6]
    else:
        place = [given[key] for key in ("set", "space", "binding", "register") if key in given]
        shown = [f"ID {given['order']}"] if "order" in given else []
        if len(place) == 2 and "opcode" not in given:
            space = f" space{place[0]}" if place[0] != "0" else ""
            register = f"{register_letter(call.returns)}{place[1]}{space}"
            shown.append(":".join(place) if "set" in given else register)
        keys = ["index", "properties", "delta"]
        if "opcode" in given:
            keys.insert(0, "register")
        shown += [_bare(given[key]) for key in keys if key in given and given.get("range") != "1"]
        if given.get("nonuniform") == "true":
            shown.append("non-uniform")
    return call.result, ((short_name(call.callee), "call"), *prose(f"({', '.join(shown)})"))


def _read(text: str) -> tuple[str, Call | None]:
    line = " ".join(blank_comments(text[:_LONGEST]).split())
    return line, parse_call(line)


def _bare(constant: str) -> str:
    """Drop the integer types from the members of a constant struct."""
    return re.sub(r"(?<=[{,] )i(?:32|8) ", "", constant)


def _call(call: Call, text: str, code: Code | None) -> list[Fragment]:
    fragments: list[Fragment] = []
    labels = chain(operand_labels(call, text, code), repeat(""))
    for label, argument in zip(labels, call.arguments, strict=False):
        value = _bare(value_of(argument))
        if label == "name" and code and (name := code.history.module.string(value)) is not None:
            value = f'"{name}"'
        if label != "opcode":
            named = f"{label}: " if label not in ("", "main", "handle") else ""
            fragments += [(", " if fragments else "", ""), (named, "muted"), *coloured(value)]
    type = handle_type_name(call.returns) if code else ""
    typed = [(" : ", "muted"), (type, "type")] if type else []
    return [(short_name(call.callee), "call"), ("(", ""), *fragments, (")", ""), *typed]
