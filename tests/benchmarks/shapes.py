"""Writes modules in shapes that invite quadratic work.

python tests/benchmarks/shapes.py select|phi|shared HANDLES
"""

import sys

_BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
_RESOURCE = "@llvm.spv.resource"


def _create(n):
    operands = f"i32 {n}, i32 0, i32 1, i32 0, ptr @name{n}"
    return f"  %buffer{n} = call {_BUFFER} {_RESOURCE}.handlefromimplicitbinding({operands})"


def _write(n, handle):
    yield f"  %at{n} = call ptr addrspace(11) {_RESOURCE}.getpointer({_BUFFER} {handle}, i32 0)"
    yield f"  store i32 {n}, ptr addrspace(11) %at{n}"


def select(handles):
    """Each store may go to its own buffer, or to any before it."""
    yield "define void @main(i1 %flag) #0 {"
    earlier = "%buffer0"
    for n in range(handles):
        yield _create(n)
        yield f"  %pick{n} = select i1 %flag, {_BUFFER} %buffer{n}, {_BUFFER} {earlier}"
        yield from _write(n, earlier := f"%pick{n}")
    yield "  ret void\n}"


def phi(handles):
    """Each store may go to any buffer."""
    cases = " ".join(f"i32 {n}, label %case{n}" for n in range(1, handles))
    yield f"define void @main(i32 %which) #0 {{\n  switch i32 %which, label %case0 [ {cases} ]"
    for n in range(handles):
        yield from (f"case{n}:", _create(n), "  br label %join")
    incoming = ", ".join(f"[ %buffer{n}, %case{n} ]" for n in range(handles))
    yield f"join:\n  %any = phi {_BUFFER} {incoming}"
    for n in range(handles):
        yield from _write(n, "%any")
    yield "  ret void\n}"


def shared(handles):
    """There are as many entry points as handles, and each reaches every handle through helpers."""
    for n in range(handles):
        yield f"define void @entry{n}() #0 {{\n  call void @helper0()\n  ret void\n}}"
        yield from (f"define void @helper{n}() {{", _create(n), *_write(n, f"%buffer{n}"))
        if n + 1 < handles:
            yield f"  call void @helper{n + 1}()"
        yield "  ret void\n}"


SHAPES = {"select": select, "phi": phi, "shared": shared}


def module(shape, handles):
    names = (f'@name{n} = constant [{len(str(n)) + 2} x i8] c"B{n}\\00"' for n in range(handles))
    return "\n".join([
        'target triple = "spirv1.6-unknown-vulkan1.3-compute"', *names, *SHAPES[shape](handles),
        'attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }\n',
    ])  # fmt: skip


if __name__ == "__main__":
    sys.stdout.write(module(sys.argv[1], int(sys.argv[2])))
