"""The part of a line of HLSL that a statement of an outline stands for."""

import re

_LONGEST = 88
_COMMENT = re.compile(r"//.*|/\*.*?(?:\*/|$)")
_CLOSERS = {"(": ")", "[": "]"}
_MEMBER = re.compile(r"\.\w+")


def whole_line(line: str) -> str:
    """Less comments and spacing. A statement that is long, or goes on, ends in `⋯`."""
    text = re.sub(r"(?<=[(\[]) | (?=[)\]])", "", " ".join(_COMMENT.sub("", line[:4000]).split()))
    goes_on = text.count("(") > text.count(")") or text.endswith((*"+-*/,?:=&|",))
    return _brief(text.rstrip("; {"), goes_on)


def assigned(line: str, name: str) -> str:
    """What a line gives to a variable: after `=` only that, after `+=` all of it."""
    text = whole_line(line)
    found = re.search(rf"(?<![\w.]){re.escape(name)} ?([-+*/|&^]?)=(?!=) ?", text)
    if not found:
        return text
    return text[found.start() if found[1] else found.end() :].partition(";")[0]


def access(line: str, resource: str, earlier: int) -> str:
    """The resource with its subscripts, members and arguments, past `earlier` such on the line."""
    text = " ".join(_COMMENT.sub("", line[:4000]).split())
    starts = list(re.finditer(rf"(?<![\w.]){re.escape(resource)}(?= ?[.\[])", text))
    if not starts:
        return whole_line(line)
    start, end = starts[earlier % len(starts)].span()
    expected: list[str] = []
    while end < len(text):
        if text[end] in _CLOSERS:
            expected.append(_CLOSERS[text[end]])
        elif expected and text[end] == expected[-1]:
            expected.pop()
        elif not expected:
            if not (member := _MEMBER.match(text, end)):
                break
            end = member.end() - 1
        end += 1
    return whole_line(text[start:end])


def _brief(text: str, goes_on: bool) -> str:
    if len(text) > _LONGEST:
        text, goes_on = text[:_LONGEST].rpartition(" ")[0] or text[:_LONGEST], True
    return f"{text} ⋯" if goes_on else text
