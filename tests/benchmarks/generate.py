"""Writes a seeded module of any size, with about eleven lines for each handle.

python tests/benchmarks/generate.py HANDLES [heaps]
"""

import random
import sys

from bindscope.compiler.ir.types import first_type, mangle

_COUNTER = 'target("spirv.VulkanBuffer", i32, 12, 1)'
_TYPES = [
    'target("spirv.VulkanBuffer", [0 x i32], 12, 1)',
    'target("spirv.VulkanBuffer", [0 x i32], 12, 0)',
    'target("spirv.Image", i32, 5, 2, 0, 0, 2, 33)',
    'target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24)',
]


def generate(handles, heaps=False):
    """Each handle is read, folded into a sum in six instructions, and written if it can be."""
    rng = random.Random(handles)
    numbers = rng.sample(range(2 * handles), handles)
    strings, body, total = [], [], "0"

    def call(result, type, intrinsic, overloads, operands):
        name = ".".join([intrinsic, *(mangle(first_type(overload)) for overload in overloads)])
        body.append(f"  %{result} = call {type} @llvm.spv.resource.{name}({operands})")

    for n, number in enumerate(numbers):
        type, set = rng.choice(_TYPES), rng.choice([0, 0, 0, 1, 3])
        source = rng.choice(["binding", "implicitbinding", "heap"][: 2 + heaps])
        operands = f"i32 {n}"
        if source != "heap":
            strings.append(
                f'@.str.{n} = private unnamed_addr constant [{len(str(n)) + 4} x i8] c"Res{n}\\00", align 1'
            )
            place = (
                f"i32 {set}, i32 {number}"
                if source == "binding"
                else f"i32 {2 * number}, i32 {set}"
            )
            operands = f"{place}, i32 {rng.choice([1, 1, 1, 4])}, i32 0, ptr @.str.{n}"
        call(f"h{n}", type, f"handlefrom{source}", [type], operands)
        if type == _TYPES[0] and rng.random() < 0.5:
            source, rest = (
                ("heap", "")
                if source == "heap"
                else ("implicitbinding", f", i32 {2 * number + 1}, i32 {set}")
            )
            call(
                f"c{n}",
                _COUNTER,
                f"counterhandlefrom{source}",
                [_COUNTER, type],
                f"{type} %h{n}{rest}",
            )
            call(f"n{n}", "i32", "updatecounter", [_COUNTER], f"{_COUNTER} %c{n}, i8 1")
        call(
            f"p{n}",
            "ptr addrspace(11)",
            "getpointer",
            ["ptr addrspace(11)", type],
            f"{type} %h{n}, i32 0",
        )
        body.append(f"  %v{n} = load i32, ptr addrspace(11) %p{n}, align 4")
        for part in range(6):
            body.append(f"  %a{n}.{part} = {rng.choice(['add', 'xor', 'mul'])} i32 {total}, %v{n}")
            total = f"%a{n}.{part}"
        if type != _TYPES[1]:
            body.append(f"  store i32 {total}, ptr addrspace(11) %p{n}, align 4")
    return "\n".join([
        'target triple = "spirv1.6-unknown-vulkan1.3-compute"\n', *strings,
        "\ndefine void @main() #0 {\nentry:", *body, "  ret void\n}\n",
        'attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }\n',
    ])  # fmt: skip


if __name__ == "__main__":
    sys.stdout.write(generate(int(sys.argv[1]), heaps="heaps" in sys.argv))
