"""Parses text into a module, and checks that every name in it is defined."""

import re

from ..errors import InputError
from .blocks import number_unnamed
from .module import IrFunction, Module
from .tokens import REFERENCE, canonical, mentioned, open_brackets, unspell

_CONFLICT = re.compile(r"\n(?:<{7}|>{7}) ")


def parse(text: str, file: str, first_line: int = 1) -> Module:
    if not text or text.isspace():
        raise InputError(file, "the file is empty")
    if marker := _CONFLICT.search(text):
        line = text.count("\n", 0, marker.end()) + first_line
        raise InputError(file, "the file has the markers of a merge conflict", line)
    _require_closed_comments(text, file, first_line)
    module = Module(text, file, first_line=first_line)
    if not (module.functions or module.declarations or module.variables or module.target):
        raise InputError(file, "not LLVM IR: there is no function, global or target in it")
    start = 0
    for function in module.functions.values():
        _require_defined_names(module, range(start, function.id), None)
        _require_defined_names(module, range(function.id, function.end), function)
        start = function.end
    _require_defined_names(module, range(start, len(module.statements)), None)
    return module


def _require_closed_comments(text: str, file: str, first_line: int) -> None:
    if "/" not in text:
        return
    for match in REFERENCE.finditer(text):
        if match[0].startswith("/*") and not match[0][2:].endswith("*/"):
            line = text.count("\n", 0, match.start()) + first_line
            column = match.start() - text.rfind("\n", 0, match.start())
            raise InputError(file, "this comment is never closed", line, column)


def _require_defined_names(module: Module, ids: range, function: IrFunction | None) -> None:
    """Raise an error at the first undefined name in a function, or between two functions."""
    if function:
        _require_matching_brackets(module, function)
        used = [*mentioned(module.code[function.id]), *function.mentions.others]
    else:
        used = mentioned("".join(module.code[ids.start : ids.stop]))
    names = set(used).difference(module.variables)
    if function and not all(_is_defined(module, function, name) for name in names):
        # The missing names may be numbers that LLVM gives to unnamed blocks and results.
        number_unnamed(module, function)
        del function.mentions  # This cached property must be worked out again.
    if all(_is_defined(module, function, name) for name in names):
        return
    for id in ids:
        for use in REFERENCE.finditer(module.statements[id]):
            is_name = use[0][0] in "%@!" and "blockaddress(" not in use.string
            if is_name and not _is_defined(module, function, use[0]):
                hint = "; is the file cut short?" if use[0][0] == "!" else ""
                raise module.error(id, f"'{use[0]}' is used but never defined{hint}", use.start())


def _require_matching_brackets(module: Module, function: IrFunction) -> None:
    if function.text.count("(") != function.text.count(")"):
        for id in function.body:
            if open_brackets(module.statements[id]):
                raise module.error(id, "the brackets of this instruction do not match")


def _is_defined(module: Module, function: IrFunction | None, name: str) -> bool:
    name = canonical(name)
    if name[0] == "@":
        # LLVM's parser declares an intrinsic at its first call.
        return module.defines(name) or unspell(name).startswith("llvm.")
    if function and (name in function.values or name in function.labels):
        return True
    return name in module.types or name in module.metadata
