"""Takes dxc's flags out of a command line, so that a real command line can be pasted."""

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
from .option_table import OPTIONS, Option, Role, find_option

_SWITCHES = {
    "spirv": "spirv",
    "fvk-auto-shift-bindings": "shifts_implicit",
    "fspv-flatten-resource-arrays": "flattens_arrays",
    "fspv-preserve-bindings": "preserves_bindings",
    "fspv-use-descriptor-heap": "has_real_heaps",
    "flegacy-resource-reservation": "reserves_unused",
    "enable-16bit-types": "has_16bit_types",
}
"""The field of `DxcFlags` that each switch sets."""
_HEAPS = {heap_flag(heap)[1:]: heap for heap in Heap}
_SPIRV_VERSIONS = {
    "vulkan1.0": (1, 0),
    "vulkan1.1": (1, 3),
    "vulkan1.1spirv1.4": (1, 4),
    "vulkan1.2": (1, 5),
    "universal1.5": (1, 5),
}
"""The version of SPIR-V for each -fspv-target-env. Vulkan 1.3 and later have SPIR-V 1.6."""
_FOR_VULKAN = ("spirv", "fvk-", "vkbr")


def split_dxc_flags(arguments: Sequence[str]) -> tuple[DxcFlags, list[str]]:
    """Return what dxc's flags say, and the other arguments. Raise `FlagError` for a bad flag.

    -T, -E, -D and -I are bindscope's flags too, so they stay among the other arguments.
    """
    flags, others = DxcFlags(), []
    if arguments and arguments[0] in ("dxc", "dxc.exe") and not os.path.exists(arguments[0]):
        flags, arguments = flags._replace(choose_dxc=True), arguments[1:]
    pending = iter(arguments)
    for word in pending:
        if word == "--":
            others += [word, *pending]
            break
        option, joined = find_option(word)
        if option is None:
            _refuse_misspelling(word)
            others.append(word)
        elif option.role == Role.SHARED:
            others += [f"-{word[1:]}"] if joined else [f"-{option.name}", *islice(pending, 1)]
        elif option.role == Role.HELP:
            others.append("--help")
        else:
            flags = _with_option(flags, option, joined, pending)
    _refuse_contradictions(flags)
    return flags, others


def names_an_output(word: str) -> bool:
    """Return whether a word is a flag such as -Fo or /Fo, with which dxc writes a file."""
    option, _ = find_option(word)
    return option is not None and option.role == Role.OUTPUT


def _refuse_misspelling(word: str) -> None:
    if word.startswith(("-f", "-s")):
        from difflib import get_close_matches

        if close := get_close_matches(word[1:], OPTIONS, n=1, cutoff=0.9):
            raise FlagError(word, f"there is no such flag; did you mean -{close[0]}?")
    if word.startswith("-fvk-"):
        raise FlagError(word, "this flag of dxc can move a binding, and is not modelled here")


def _with_option(flags: DxcFlags, option: Option, joined: str, pending: Iterator[str]) -> DxcFlags:
    """Return the flags with one more option, whose operands are taken from `pending`."""
    flag = f"-{option.name}"
    if option.role == Role.REFUSED:
        raise FlagError(flag, "this flag of dxc can move a binding, and is not modelled here")
    wanted = 0 if joined else len(option.operands.split())
    operands = list(islice(pending, wanted))
    if len(operands) < wanted:
        raise FlagError(flag, f"it takes {option.operands}")
    flags = _apply(flags, option, [joined] if joined else operands)._replace(is_pasted=True)
    if option.role in (Role.PASSED_ON, Role.NOT_MODELLED):
        flags = flags._replace(words=[*flags.words, flag + joined, *operands])
    if option.role == Role.NOT_MODELLED:
        flags = flags._replace(not_modelled=[*flags.not_modelled, flag.rstrip("=")])
    if option.name.startswith(_FOR_VULKAN):
        flags = flags._replace(spirv=True, choose_dxc=True)
    return flags


def _apply(flags: DxcFlags, option: Option, operands: list[str]) -> DxcFlags:
    """Return the flags with the meaning of one option added. Most options mean nothing here."""
    name = option.name

    def number(position: int) -> int:
        word = operands[position]
        if not re.fullmatch("[0-9]{1,10}", word) or int(word) > U32 // 2:
            message = f"it takes {option.operands}, and '{word}' is not such a number"
            raise FlagError(f"-{name}", message)
        return int(word)

    if name in _SWITCHES:
        switch: dict[str, Any] = {_SWITCHES[name]: True}
        return flags._replace(**switch)
    if name in _HEAPS:
        place = Binding(number(1), number(0))
        return flags._replace(heaps_at={**flags.heaps_at, _HEAPS[name]: place})
    match name:
        case "fvk-b-shift" | "fvk-t-shift" | "fvk-s-shift" | "fvk-u-shift":
            space = None if operands[1] == "all" else number(1)
            shift = Shift(name.split("-")[1], number(0), space)
            return flags._replace(shifts=[*flags.shifts, shift])
        case "fvk-bind-globals":
            return flags._replace(globals_at=Binding(number(1), number(0)))
        case "fvk-bind-register" | "vkbr":
            register = parse_place(operands[0])
            if not isinstance(register, Register):
                raise FlagError(f"-{name}", f"'{operands[0]}' is not a register such as t3")
            mapping = {replace(register, set=number(1)): Binding(number(3), number(2))}
            return flags._replace(register_map={**flags.register_map, **mapping})
        case "fspv-target-env=" if operands:
            return flags._replace(spirv_version=_SPIRV_VERSIONS.get(operands[0], (1, 6)))
        case "auto-binding-space":
            return flags._replace(default_set=number(0))
        case "rootsig-define":
            return flags._replace(signature_macro=operands[0])
        case "Zpr" | "Zpc":
            return flags._replace(is_row_major=name == "Zpr")
        case "HV":
            return flags._replace(hlsl_version=2029 if operands[0] == "202x" else number(0))
    return flags


def _refuse_contradictions(flags: DxcFlags) -> None:
    """Refuse the combinations of shifts that dxc itself refuses."""
    letters = [shift.letter for shift in flags.shifts]
    for shift in flags.shifts:
        if flags.register_map:
            raise FlagError(str(shift), "dxc takes no shift beside -fvk-bind-register")
        if shift.space is None and letters.count(shift.letter) > 1:
            raise FlagError(str(shift), "dxc takes no other shift of that letter beside 'all'")
