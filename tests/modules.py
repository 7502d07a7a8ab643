"""Builds small LLVM IR modules for tests, a call at a time."""

import random

from bindscope import check, legalize, samples
from bindscope.app.inputs import open_names
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.ir.tokens import escape
from bindscope.compiler.model.options import Options

RW = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
RO = 'target("spirv.VulkanBuffer", [0 x i32], 12, 0)'
COUNTER = 'target("spirv.VulkanBuffer", i32, 12, 1)'
TEXELS = 'target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24)'
TEXTURE = 'target("spirv.Image", float, 1, 2, 0, 0, 1, 0)'
SAMPLER = 'target("spirv.Sampler")'
UAV = 'target("dx.TypedBuffer", float, 1, 0, 0)'
SRV = 'target("dx.RawBuffer", float, 0, 0)'
QUEUE = 'target("dx.RawBuffer", float, 1, 0)'
VULKAN = "spirv1.6-unknown-vulkan1.3-compute"
DXIL = "dxil-pc-shadermodel6.6-compute"
HOSTILE = "<script>alert(1)</script>[red]\x1b[2J"
DXC_SAMPLES = [name for name, entry in samples.catalog().items() if entry.dxc_flags]
SAMPLES = [
    name for name, entry in samples.catalog().items() if not (entry.dxc_flags or entry.is_capture)
]


def sample(name):
    return open_names([f"sample:{name}"], Options(CLANG))


def places(trace, step=None):
    return {resource.label: resource.where for resource in trace.layout(step)}


class Shader:
    def __init__(self, triple=VULKAN, threads="64,1,1"):
        self.triple, self.threads = triple, threads
        self.prefix = "dx" if triple.startswith("dxil") else "spv"
        self.strings, self.lines, self.after, self.types = {}, [], [], {}
        self.function("main")

    def function(self, name, parameters="", entry=True):
        if self.lines:
            self.lines += ["  ret void", "}"]
        self.lines.append(f"define void @{name}({parameters}){' #0' if entry else ''} {{")
        return self

    def line(self, code):
        self.lines.append(f"  {code}")

    def value(self, code, type=None):
        name = f"%v{len(self.lines)}"
        self.types[name] = type
        self.line(f"{name} = {code}")
        return name

    def call(self, type, intrinsic, *operands):
        spelled = (f"i32 {operand}" if " " not in str(operand) else operand for operand in operands)
        callee = f"@llvm.{self.prefix}.resource.{intrinsic}"
        return self.value(f"call {type} {callee}({', '.join(spelled)})", type)

    def name(self, text):
        return (
            "ptr " + self.strings.setdefault(text, f"@s{len(self.strings)}") if text else "ptr null"
        )

    def typed(self, value):
        return f"{self.types[value]} {value}"

    def explicit(self, name, set, binding, type=RW, range=1, index=0):
        return self.call(type, "handlefrombinding", set, binding, range, index, self.name(name))

    def implicit(self, name, order, set=0, type=RW, range=1, index=0):
        return self.call(
            type, "handlefromimplicitbinding", order, set, range, index, self.name(name)
        )

    def heap(self, index, type=RW, *flag):
        return self.call(type, "handlefromheap", index, *flag)

    def counter(self, main, source, *operands):
        return self.call(COUNTER, f"counterhandlefrom{source}", self.typed(main), *operands)

    def count(self, handle, delta=1):
        return self.call("i32", "updatecounter", self.typed(handle), f"i8 {delta}")

    def pointer(self, handle):
        space = "ptr" if self.prefix == "dx" else "ptr addrspace(11)"
        return self.typed(self.call(space, "getpointer", self.typed(handle), 0))

    def write(self, handle):
        self.line(f"store i32 1, {self.pointer(handle)}")
        return handle

    def read(self, handle):
        self.line(f"store i32 {self.value(f'load i32, {self.pointer(handle)}')}, ptr @sink")
        return handle

    def thread(self, axis=0):
        return self.value(f"call i32 @llvm.{self.prefix}.thread.id(i32 {axis})")

    @property
    def text(self):
        strings = [
            f'{name} = private constant [{len(text.encode()) + 1} x i8] c"{escape(text)}\\00"'
            for text, name in self.strings.items()
        ]
        stage = self.triple.rpartition("-")[2].replace("library", "compute")
        return "\n".join([
            f'target triple = "{self.triple}"', "@sink = global i32 0", *strings, *self.lines,
            "  ret void", "}", *self.after,
            f'attributes #0 = {{ "hlsl.numthreads"="{self.threads}" "hlsl.shader"="{stage}" }}\n',
        ])  # fmt: skip


def random_module(seed, heaps=False):
    """Build a module with sets, gaps, shared order IDs, counters, arrays and several functions."""
    rng, shader = random.Random(seed), Shader()
    sets = {}

    def order():
        id = rng.choice([rng.randrange(12), rng.randrange(40), 2**31 + rng.randrange(3)])
        return id, sets.setdefault(id, rng.choice([0, 0, 1, 5]))

    for number in range(rng.randint(1, 14)):
        if rng.random() < 0.2:
            shader.function(f"f{number}", entry=rng.random() < 0.5)
        type, size = rng.choice([RW, RW, RO, TEXELS]), rng.choice([1, 1, 4, 0])
        origin = rng.choice(["explicit", "implicit", "implicit", *(["heap"] if heaps else [])])
        if origin == "explicit":
            handle = shader.explicit(
                f"R{number}", rng.choice([0, 0, 1]), rng.randrange(7), type, size
            )
        elif origin == "implicit":
            handle = shader.implicit(f"R{number}", *order(), type, size)
        else:
            handle = shader.heap(rng.choice([number, shader.thread()]), type)
        if type == RW and rng.random() < 0.6:
            source = (
                ("implicitbinding", *order())
                if rng.random() < 0.7
                else ("binding", 0, rng.randrange(7))
            )
            shader.count(shader.counter(handle, *(("heap",) if origin == "heap" else source)))
        if rng.random() < 0.8:
            shader.read(handle)
    return shader.text


def hostile_module():
    shader = Shader()
    shader.write(shader.implicit(HOSTILE, 0))
    shader.write(shader.explicit(HOSTILE + '"\\{0}', 0, 1, TEXELS))
    shader.write(shader.explicit("Plain", 0, 1))
    shader.line("; \x1b[31m[bold]<b>")
    return shader.text


def build(*steps, triple=None):
    """Build a module from calls such as ("read", "explicit", "A", 0, 0)."""
    shader = Shader(triple) if triple else Shader()
    for use, create, *arguments in steps:
        getattr(shader, use)(getattr(shader, create)(*arguments))
    return [legalize(shader.text)]


def faults(*traces):
    return [finding.code for finding in check(*traces) if finding.severity != "note"]
