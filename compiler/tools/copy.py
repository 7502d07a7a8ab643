"""Makes a throwaway copy of a module that LLVM 22 can read. Every line keeps its number.

Shader intrinsics get made-up `llvm.*` names, one for each signature. LLVM then accepts any
signature, old or new, and still lets the calls return `dx.*` types. We check the signatures
ourselves.
"""

import re

from ..ir.calls import Call, callee_of, parse_call
from ..ir.module import Module
from ..ir.plain import plain
from ..ir.tokens import NAME, STRING, canonical, references, substitute
from ..ir.types import Malformed, first_type
from .floats import exact_floats

_SHADER_INTRINSIC = re.compile(r'@"?llvm\.(?:spv|dx|structured)\.')
_STAND_IN = re.compile(r"@llvm\.bindscope\.\d+")
_NEWER = re.compile(
    rf"({STRING}|[%@]{NAME})|,\s*target_mem\w*:\s*\w+|\btarget_mem\w*:\s*\w+,\s*"
    r"|\b(?:denormal_fpenv|dead_on_return)\([^)]*\)|\b(?:nooutline|flatten|noipa)\b(?![:.])"
    r"|(?<=[us]itofp)(?:\s+(?:reassoc|nnan|ninf|nsz|arcp|afn|contract|fast)\b)+"
)
_HOLDS_NEWER = re.compile("target_mem|itofp|denormal_fp|dead_on|nooutline|flatten|noipa")
_ONLY_TARGET_MEMORY = re.compile(r"memory\(target_mem\w*:\s*\w+\)")
_BYTE_TYPE = re.compile(rf"({STRING}|[%@]{NAME})|\bb(8|16|32|64)\b(?![:.])")
_HOLDS_BYTE_TYPE = re.compile("b(?:8|16|32|64)")
_UNOPTIMIZABLE = re.compile(r"\b(?:optnone|noinline)\b")
_DATALAYOUT = re.compile(r'(target\s+datalayout\s*=\s*")([^"]*)')
_ELEMENT_ALIGNED = "v32:16-v48:16-v64:32-v96:32-v128:32-v192:64-v256:64"
"""The closest that LLVM 22's datalayout comes to `ve`, which aligns vectors as their elements."""
_PURE = "nounwind willreturn memory(none)"


class Copy:
    """The `text` of a module in a form that LLVM 22 can read.

    An `optimizable` copy also loses `optnone` and `noinline`.
    """

    def __init__(self, module: Module, optimizable: bool = False):
        self._module = module
        self._optimizable = optimizable
        self._stand_ins: dict[tuple[str, str, bool], str] = {}
        self._declarations: list[str] = []
        texts = list(map(self._downgrade, map(self._rename, module.statements, module.code)))
        for name, id in module.declarations.items():
            if _SHADER_INTRINSIC.match(name):
                texts[id] = "\n" * texts[id].count("\n")
        self.text = "".join([*texts, "\n", *map(self._downgrade, self._declarations)])

    def restore(self, text: str) -> str:
        """Put the original intrinsics and datalayout back into text that LLVM has printed."""
        names = {stand_in: callee for (callee, _, _), stand_in in self._stand_ins.items()}
        datalayout = self._module.target.get("datalayout", "")
        declared: set[str] = set()
        lines = []
        for line in text.split("\n"):
            line = substitute(line, names) if _STAND_IN.search(line) else line
            if line.startswith("declare"):
                if callee_of(line) in declared:
                    continue
                declared.add(callee_of(line))
            elif line.startswith("target"):
                line = _DATALAYOUT.sub(lambda match: match[1] + datalayout, line)
            lines.append(line)
        return "\n".join(lines)

    def _rename(self, text: str, code: str) -> str:
        """Return a statement with any call of a shader intrinsic redirected to its stand-in."""
        if not _SHADER_INTRINSIC.search(code):
            return text
        try:
            call = parse_call(code)
            if call is None or not _SHADER_INTRINSIC.match(call.callee):
                return text
            types = ", ".join(first_type(_type_part(argument)).text for argument in call.arguments)
            returns = first_type(call.returns).text
        except Malformed:
            return text
        converges = "convergencectrl" in call.trailer
        key = call.callee, f"{returns} ({types})", converges
        if key not in self._stand_ins:
            name = self._stand_ins[key] = f"@llvm.bindscope.{len(self._stand_ins)}"
            attributes = self._attributes(call) + (" convergent" if converges else "")
            self._declarations.append(f"declare {returns} {name}({types}) {attributes}\n")
        if "structured.alloca" in call.callee:
            text = text.replace(call.returns, f" {returns} ", 1)
        return substitute(text, {call.callee: self._stand_ins[key]})

    def _attributes(self, call: Call) -> str:
        """Return a stand-in's attributes. An unused handle is deleted only if its call is pure."""
        id = self._module.declarations.get(call.callee)
        declaration = "" if id is None else self._module.code[id]
        if groups := re.findall(r"#\d+", declaration.rpartition(")")[2]):
            return " ".join(groups)
        return _PURE if "handlefrom" in call.callee else ""

    def _downgrade(self, text: str) -> str:
        """Remove or respell the syntax that is newer than LLVM 22."""
        if "datalayout" in text and (layout := self._module.target.get("datalayout")):
            text = text.replace(f'"{layout}"', f'"{_older(layout)}"')
        if _HOLDS_NEWER.search(text):
            one_line = plain(text).rstrip() + ("\n" * text.count("\n") or " ")
            text = _NEWER.sub(lambda match: match[1] or "", one_line)
            text = _ONLY_TARGET_MEMORY.sub("memory(none)", text)
        if self._optimizable and text.startswith("attributes"):
            text = _UNOPTIMIZABLE.sub("nounwind", text)
        if _HOLDS_BYTE_TYPE.search(text):
            text = _BYTE_TYPE.sub(lambda match: match[1] or f"i{match[2]}", text)
        return exact_floats(text) if "float" in text or "half" in text or "double" in text else text


def _type_part(argument: str) -> str:
    """Strip the value's name from an argument, so that `first_type` can cache the type."""
    names = references(argument)
    has_named_value = names and canonical(argument) != names[-1]
    return argument.removesuffix(names[-1]) if has_named_value else argument


def _older(datalayout: str) -> str:
    return "-".join(
        _ELEMENT_ALIGNED if specification == "ve" else specification
        for specification in datalayout.split("-")
    )
