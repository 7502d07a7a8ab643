"""Takes dxc's flags out of a command line, so that a real one can be pasted."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ...errors import FlagError
from ...limits import U32
from ...model.dxc_flags import DxcFlags, Shift, heap_flag
from ...model.heap import Heap
from ...model.place import Binding, Register, parse_place

_SWITCHES = {
    "-spirv": "spirv",
    "-fvk-auto-shift-bindings": "shifts_implicit",
    "-fspv-flatten-resource-arrays": "flattens_arrays",
    "-fspv-preserve-bindings": "preserves_bindings",
    "-fspv-use-descriptor-heap": "has_real_heaps",
    "-flegacy-resource-reservation": "reserves_unused",
    "-enable-16bit-types": "has_16bit_types",
}
_HEAPS = {heap_flag(heap): heap for heap in Heap}
_OPERANDS = {
    **{f"-fvk-{letter}-shift": "SHIFT SPACE" for letter in "btsu"},
    **dict.fromkeys(("-fvk-bind-globals", *_HEAPS), "BINDING SET"),
    **dict.fromkeys(("-fvk-bind-register", "-vkbr"), "REGISTER SPACE BINDING SET"),
    "-auto-binding-space": "SPACE",
    "-HV": "YEAR",
    "-denorm": "MODE",
    "-validator-version": "VERSION",
    "-opt-enable": "NAME",
    "-opt-disable": "NAME",
    "-encoding": "NAME",
    "-fspv-max-id": "ID",
    "-rootsig-define": "MACRO",
    "-force-rootsig-ver": "VERSION",
}
_OUTPUT = r"-(?:F(?:o|c|h|e|d|i|re|rs|sh)|Vn|MF)(.*)"
_HARMLESS = (
    r"-(?:O[0-3d]|Z[a-z]+|W.+|Q[a-z_]+|Vd|Vi|H|MD?|Cc|Ni|No|Lx|G(?:es|ec|is|fa|fp)|nologo"
    r"|no-warnings|all[-_]resources[-_]bound|res[-_]may[-_]alias|pack[-_](?:optimized|prefix[-_]stable)"
    r"|(?:en|dis)able-(?:payload-qualifiers|lifetime-markers)|enable_unbounded_descriptor_tables"
    r"|no[t]?[-_](?:use[-_])?legacy[-_]cbuf[-_](?:layout|load)|f(?:no-)?finite-math-only"
    r"|f(?:no-)?diagnostics-.+|fspv-[a-z-]+(?:=.*)?|fvk-use-[a-z-]+|fvk-invert-y"
    r"|fvk-support-nonzero-base-(?:instance|vertex)|fvk-stage-io-order=.+"
    r"|fdisable-loc-tracking|fnew-inlining-behavior|ignore-line-directives)"
)
_NOT_MODELLED = (
    r"-(?:import-binding-table|binding-table-define|exports|export-shaders-only|default-linkage"
    r"|Oconfig|flegacy-macro-expansion|fcgl|fvk-[a-z-]+"
    r"|(?:keep-all-resources|fhlsl-unused-resource-bindings|consistent-bindings))(?:=.*)?"
)
_FOR_VULKAN = ("-spirv", "-fvk-", "-vkbr")
_WITH_SLASH = r"/(?:[TEDI]|[TD]\w+(?:=.*)?|F[a-z]{1,2}|HV|Vn|O[0-3d]|Z[a-z]+|Q[a-z_]+|WX|Vd|nologo)"


def split_dxc_flags(arguments: Sequence[str]) -> tuple[DxcFlags, list[str]]:
    """dxc's flags, and the other arguments. Raises `FlagError`."""
    flags, others = DxcFlags(), []
    if arguments and arguments[0] in ("dxc", "dxc.exe") and not os.path.exists(arguments[0]):
        flags, arguments = flags._replace(choose_dxc=True), arguments[1:]
    pending = iter(arguments)
    for word in pending:
        if word != "--" and (word[:1] not in ("-", "/") or word[:2] == "--"):
            others.append(word)
            continue
        if re.fullmatch(_WITH_SLASH, word) and not os.path.exists(word):
            word = f"-{word[1:]}"
        if word == "--":
            others += [word, *pending]
        elif output := re.fullmatch(_OUTPUT, word):
            _operands(word, "" if output[1] else "NAME", pending)
            flags = flags._replace(is_pasted=True)
        elif word in _SWITCHES or word in _OPERANDS or re.fullmatch(_HARMLESS, word):
            operands = _operands(word, _OPERANDS.get(word, ""), pending)
            flags = _apply(flags, word, operands)
            flags = flags._replace(words=[*flags.words, word, *operands], is_pasted=True)
            if word.startswith(_FOR_VULKAN):
                flags = flags._replace(spirv=True, choose_dxc=True)
        else:
            _refuse_if_dxcs(word)
            others.append(word)
    _check(flags)
    return flags, others


def names_an_output(word: str) -> bool:
    """Such as -Fo or /Fo."""
    return bool(re.fullmatch(_OUTPUT, f"-{word[1:]}" if re.fullmatch(_WITH_SLASH, word) else word))


def _refuse_if_dxcs(word: str) -> None:
    if word.startswith(("-f", "-s")):
        from difflib import get_close_matches

        if close := get_close_matches(word, [*_SWITCHES, *_OPERANDS], n=1, cutoff=0.9):
            raise FlagError(word, f"there is no such flag; did you mean {close[0]}?")
    if re.fullmatch(_NOT_MODELLED, word):
        raise FlagError(word, "this flag of dxc can move a binding, and is not modelled here")


def _operands(flag: str, names: str, pending: Iterator[str]) -> list[str]:
    operands = list(islice(pending, len(names.split())))
    if len(operands) < len(names.split()):
        raise FlagError(flag, f"it takes {names}")
    return operands


def _apply(flags: DxcFlags, flag: str, operands: list[str]) -> DxcFlags:
    def number(position: int) -> int:
        word = operands[position]
        if not re.fullmatch("[0-9]{1,10}", word) or int(word) > U32 // 2:
            raise FlagError(flag, f"it takes {_OPERANDS[flag]}, and '{word}' is not such a number")
        return int(word)

    if flag in _SWITCHES:
        switch: dict[str, Any] = {_SWITCHES[flag]: True}
        return flags._replace(**switch)
    if flag in _HEAPS:
        return flags._replace(
            heaps_at={**flags.heaps_at, _HEAPS[flag]: Binding(number(1), number(0))}
        )
    match flag:
        case "-fvk-b-shift" | "-fvk-t-shift" | "-fvk-s-shift" | "-fvk-u-shift":
            shift = Shift(flag[5], number(0), None if operands[1] == "all" else number(1))
            return flags._replace(shifts=[*flags.shifts, shift])
        case "-fvk-bind-globals":
            return flags._replace(globals_at=Binding(number(1), number(0)))
        case "-fvk-bind-register" | "-vkbr":
            register = parse_place(operands[0])
            if not isinstance(register, Register):
                raise FlagError(flag, f"'{operands[0]}' is not a register such as t3")
            pair = {replace(register, set=number(1)): Binding(number(3), number(2))}
            return flags._replace(register_map={**flags.register_map, **pair})
        case "-auto-binding-space":
            return flags._replace(default_set=number(0))
        case "-rootsig-define":
            return flags._replace(signature_macro=operands[0])
        case "-Zpr" | "-Zpc":
            return flags._replace(is_row_major=flag == "-Zpr")
        case "-HV":
            return flags._replace(hlsl_version=2029 if operands[0] == "202x" else number(0))
    return flags


def _check(flags: DxcFlags) -> None:
    """What dxc itself refuses."""
    for shift in flags.shifts:
        if flags.register_map:
            raise FlagError(str(shift), "dxc takes no shift beside -fvk-bind-register")
        if shift.space is None and sum(own.letter == shift.letter for own in flags.shifts) > 1:
            raise FlagError(str(shift), "dxc takes no other shift of that letter beside 'all'")
