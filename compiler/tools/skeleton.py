"""Asks LLVM's own binding pass for its numbers, on a module with nothing but the handle calls.

Whole shaders often kill the backend inside llvmlite. The pass reads only the calls' sets, bindings
and order IDs, so every handle here has one simple type, and no users.
"""

import re
from collections.abc import Sequence

from ..ir.analysis.intrinsics import Handle
from ..ir.calls import i32
from ..limits import U32
from .process import Failed, ask_llvm

_BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
_COUNTER = 'target("spirv.VulkanBuffer", i32, 12, 1)'
_BOUND = re.compile(
    r"= call .*@llvm\.spv\.resource\.(counter)?handlefrombinding[\w.]*\("
    r"(?:target.*, )?i32 (-?\d+), i32 (-?\d+)[,)]"
)
_LARGEST_SET, _LARGEST_BINDING = 10**6, 10**8


def llvm_places(functions: Sequence[Sequence[Handle]]) -> dict[int, tuple[int, int]]:
    """Return LLVM's set and binding for each handle, by id. Raise `Failed` if LLVM cannot say."""
    handles = [handle for function in functions for handle in function]
    if any(map(_is_too_high, handles)):
        raise Failed("keeps a bit for every lower binding of every lower set, too many here")
    lines = ['target triple = "spirv1.6-unknown-vulkan1.3-compute"']
    lines.append('@name = private constant [2 x i8] c"r\\00"')
    # A counter needs some buffer. One that repeats a call of the module changes no number.
    buffer = min(handles, key=lambda handle: handle.is_counter)
    for number, function in enumerate(functions):
        lines += [f"define void @f{number}() #0 {{", _call("%main", buffer, False)]
        lines += [_call(f"%h{handle.id}", handle, handle.is_counter) for handle in function]
        lines += ["ret void", "}"]
    lines.append('attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }')
    calls = iter(_BOUND.findall(ask_llvm("bind", "\n".join(lines))["text"]))
    places: dict[int, tuple[int, int]] = {}
    for function in functions:
        next(calls, None)  # This is the call of `%main`.
        for handle, (counter, first, second) in zip(function, calls, strict=False):
            set, binding = (second, first) if counter else (first, second)
            places[handle.id] = int(set) & U32, int(binding) & U32
    if len(places) != len(handles):
        raise Failed("did not give every call back")
    return places


def _is_too_high(handle: Handle) -> bool:
    return (handle.set or 0) > _LARGEST_SET or (handle.binding or 0) > _LARGEST_BINDING


def _call(result: str, handle: Handle, counter: bool) -> str:
    set = i32(handle.set or 0)
    if handle.order is not None:
        source, numbers = "implicitbinding", [i32(handle.order), set]
    else:
        source, numbers = "binding", [set, i32(handle.binding or 0)]
        if counter:  # LLVM 22 reads the binding first.
            numbers.reverse()
    operands = [f"{_BUFFER} %main", *numbers] if counter else [*numbers, "i32 1, i32 0, ptr @name"]
    callee = f"@llvm.spv.resource.{'counter' if counter else ''}handlefrom{source}"
    return f"{result} = call {_COUNTER if counter else _BUFFER} {callee}({', '.join(operands)})"
