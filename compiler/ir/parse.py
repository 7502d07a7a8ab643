"""Text in, a module out whose every name is defined."""

import re

from ..errors import InputError
from .blocks import number_unnamed
from .module import Function, Module
from .tokens import REFERENCE, canonical, open_brackets

_CONFLICT = re.compile(r"\n(?:<{7}|>{7}) ")


def parse(text: str, file: str) -> Module:
    if not text.strip():
        raise InputError(file, "the file is empty")
    if marker := _CONFLICT.search(text):
        line = text.count("\n", 0, marker.end()) + 1
        raise InputError(file, "the file has the markers of a merge conflict", line)
    _require_closed_comments(text, file)
    module = Module(text, file)
    if not (module.functions or module.declarations or module.variables or module.target):
        raise InputError(file, "not LLVM IR: there is no function, global or target in it")
    start = 0
    for function in module.functions.values():
        _check_globals(module, range(start, function.id))
        _check_function(module, function)
        start = function.end
    _check_globals(module, range(start, len(module.statements)))
    return module


def _require_closed_comments(text: str, file: str) -> None:
    for match in REFERENCE.finditer(text) if "/" in text else ():
        if match[0].startswith("/*") and not match[0][2:].endswith("*/"):
            line = text.count("\n", 0, match.start()) + 1
            column = match.start() - text.rfind("\n", 0, match.start())
            raise InputError(file, "this comment is never closed", line, column)


def _check_globals(module: Module, ids: range) -> None:
    written = set(REFERENCE.findall("".join(module.statements[ids.start : ids.stop])))
    names = (canonical(name) for name in written.difference(module.variables) if name[0] in "%@!")
    _refuse(module, ids, {name for name in names if not module.knows(name)})


def _check_function(module: Module, function: Function) -> None:
    text = "".join(module.statements[function.id : function.end])
    if text.count("(") != text.count(")"):
        for id in function.body:
            if open_brackets(module.statements[id]):
                raise module.error(id, "the brackets of this instruction do not match")
    if function.undefined:
        number_unnamed(module, function)
        if not function.undefined.isdisjoint(function.values):
            module.link(function)
    _refuse(
        module, range(function.id, function.end), function.undefined.difference(function.labels)
    )


def _refuse(module: Module, ids: range, undefined: set[str]) -> None:
    for id in ids if undefined else ():
        for use in REFERENCE.finditer(module.statements[id]):
            if canonical(use[0]) in undefined and "blockaddress(" not in use.string:
                hint = "; is the file cut short?" if use[0][0] == "!" else ""
                raise module.error(id, f"'{use[0]}' is used but never defined{hint}", use.start())
