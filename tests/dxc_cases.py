"""Makes shaders and dxc flags at random, to compare our numbering with the real DXC's.

A case is made of plain resources, plus the pieces of one feature, so that a failure points at that
feature. The cases of a mixture have several features.
"""

import random
from typing import NamedTuple

from hlsl import RESOURCE_KINDS, compute

FEATURES = ("plain", "aggregates", "counters", "heaps", "conditions", "templates", "overloads")
MIXTURES = {"numbering": FEATURES[:5], "everything": FEATURES}
TARGETS = ("spirv", "directx")

_CONDITIONS = (
    "true",
    "false",
    "-7 % 2 == -1",
    "-1 > 0u",
    "defined(__spirv__)",
    "HAS_SPIRV",
    "__DXC_VERSION_MAJOR * 100 + __DXC_VERSION_MINOR >= 108",
    "__SPIRV_MINOR_VERSION__ >= 5",
    "__SHADER_TARGET_MINOR >= 6 && __HLSL_VERSION >= 2021",
    "__SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL",
    '__has_include("absent.h")',
    "UNDEFINED + 1 ? 0 : 1",
)
_COUNTER_USES = (
    "sum += {a}.IncrementCounter();",
    "{a}[{b}.IncrementCounter()] = {c}.DecrementCounter();",
    "{a}[{b}.IncrementCounter()] += {c}.IncrementCounter();",
    "sum += Count({a}) + {b}.IncrementCounter();",
    "Fill({a}, {b}.IncrementCounter());",
    "{{ RWStructuredBuffer<uint> alias = {a}; alias[0] = sum; }}",
    "{{ Holder holder = {{ {a} }}; holder.buffer[0] = sum; }}",
    "{{ Holder holder; holder.buffer = {a}; holder.buffer[1] = sum; }}",
    "for (uint n = 0; n < tid.y; n += {a}.IncrementCounter()) {b}[n] = {c}.IncrementCounter();",
    "if (false) {a}[0] = {b}.IncrementCounter(); else {c}[0] = sum;",
    "{a}[1] = sum;",
)
_HEAP_USES = (
    "{{ Buffer<float> h = ResourceDescriptorHeap[tid.x]; sum += h[0]; }}",
    "{{ RWTexture2D<float> h = ResourceDescriptorHeap[{n}]; h[tid.xy] = sum; }}",
    "{{ SamplerState h = SamplerDescriptorHeap[{n}]; sum += Probe.SampleLevel(h, sum, 0).x; }}",
    "{{ RWStructuredBuffer<uint> h = ResourceDescriptorHeap[{n}]; sum += h.IncrementCounter(); }}",
    "{{ RWStructuredBuffer<uint> h = ResourceDescriptorHeap[{n}]; h[0] = sum; }}",
    "{{ AppendStructuredBuffer<float> h = ResourceDescriptorHeap[{n}]; h.Append(sum); }}",
    "{{ ConstantBuffer<Block> h = ResourceDescriptorHeap[{n}]; sum += h.value; }}",
    "{{ Texture2D idle = ResourceDescriptorHeap[{n}]; }}",
)
_TEMPLATES = (
    ("template<typename T> float F{n}(T b) {{ return b[0]; }}", "F{n}({a})"),
    (
        "template<int N> float F{n}() {{ return {a}[0]; }}"
        " template<> float F{n}<1>() {{ return {b}[0]; }}",
        "F{n}<{bit}>()",
    ),
    (
        "template<typename T> struct B{n} {{ T Get() {{ return {a}[0]; }} }};"
        " struct D{n} : B{n}<float> {{ float Other() {{ return {b}[0]; }} }}; static D{n} d{n};",
        "d{n}.Get()",
    ),
    (
        "template<typename T = float> struct S{n} {{ T operator[](uint i) {{ return {a}[i]; }} }};"
        " static S{n}<> s{n};",
        "s{n}[tid.x]",
    ),
    (
        "template<typename T> using V{n} = Buffer<T>; float F{n}(V{n}<float> b) {{ return b[0]; }}",
        "F{n}({a})",
    ),
)
_OVERLOADS = (
    (
        "float F{n}(uint x) {{ return {a}[x]; }} float F{n}(float x) {{ return {b}[0] + x; }}",
        "F{n}(tid.x)",
    ),
    (
        "float F{n}(float2 x) {{ return {a}[0]; }} float F{n}(float3 x) {{ return {b}[0]; }}",
        "F{n}(float3(tid))",
    ),
    (
        "struct K{n} {{ float k; }}; float lerp(K{n} x, K{n} y, float t) {{ return {a}[0]; }}",
        "lerp(sum, {b}[0], 0.5)",
    ),
    (
        "float F{n}(Buffer<float> b) {{ return b[0]; }} float F{n}(Block b) {{ return {b}[0]; }}",
        "F{n}({a})",
    ),
)


class Case(NamedTuple):
    feature: str
    target: str
    seed: int

    def __str__(self):
        return f"{self.feature}-{self.target}-{self.seed}"

    def generate(self):
        """Return the source, and flags with which dxc compiles it."""
        return _Generator(self).generate()


class _Generator:
    def __init__(self, case):
        self.chance = random.Random(str(case))
        self.is_spirv = case.target == "spirv"
        self.features = MIXTURES.get(case.feature, (case.feature,))
        can_map = self.is_spirv and case.feature in ("plain", "heaps")
        self.maps_registers = can_map and self.sometimes(0.25)
        self.numbers = self.chance.sample(range(0, 400, 8), 50)
        self.registers = []
        self.declarations = ["struct Block { float value; };"]
        self.functions = []
        self.statements = []
        self.names = 0

    def sometimes(self, probability):
        return self.chance.random() < probability

    def fresh(self):
        self.names += 1
        return self.names

    def generate(self):
        self.declare("Texture2D<float4>", "Probe", "t")
        self.declare("RWBuffer<float>", "Out", "u")
        pieces = [self.plain] * self.chance.randint(2, 6)
        for feature in self.features:
            pieces += [getattr(self, feature)] * self.chance.randint(1, 3)
        self.chance.shuffle(pieces)
        for piece in pieces:
            piece()
        body = "\n".join(["float sum = tid.z;", *self.statements, "Out[tid.x] = sum;"])
        return compute("\n".join([*self.declarations, *self.functions]), body), self.flags()

    def annotations(self, letter, has_counter=False):
        """Return the text before and after a declaration. No two explicit places collide."""
        number, space = self.numbers.pop(), self.chance.choice([0, 0, 1])
        forms = [f"{letter}{number}, space{space}", f"{letter}{number}", f"space{space}"]
        form = 0 if self.maps_registers else self.chance.randrange(8)
        self.registers.append((f"{letter}{number}", space))
        before = ""
        if self.is_spirv and self.sometimes(0.15):
            before = f"[[vk::binding({number + 500}{self.chance.choice(['', ', 1'])})]] "
        if self.is_spirv and has_counter and self.sometimes(0.2):
            before += f"[[vk::counter_binding({number + 1000})]] "
        return before, f" : register({forms[form]})" if form < len(forms) else ""

    def declare(self, type, name, letter, length="", has_counter=False):
        before, after = self.annotations(letter, has_counter) if letter else ("", "")
        if type in ("cbuffer", "tbuffer"):
            self.declarations.append(f"{before}{type} {name}{after} {{ float {name}_value; }};")
        else:
            self.declarations.append(f"{before}{type} {name}{length}{after};")
        return name

    def use(self, statement, may_be_dead=True):
        """Put a statement in the entry point, in a function that it reaches, or in dead code."""
        match self.chance.randrange(8 if may_be_dead else 5):
            case 0 | 1:
                self.statements.append(statement)
            case 2:
                self.statements.append(f"if (sum < 9) {{ {statement} }}")
            case 3:
                self.statements.append(self.wrap(statement))
            case 4:
                self.statements.append(self.wrap(self.wrap(statement)))
            case 5:
                self.wrap(statement)
            case 6:
                self.statements.append(self.wrap(f"return sum; {statement}"))

    def wrap(self, statement):
        """Define a function around a statement, and return a statement that calls the function."""
        name = f"Helper{self.fresh()}"
        self.functions.append(f"float {name}(float sum, uint3 tid) {{ {statement} return sum; }}")
        return f"sum = {name}(sum, tid);"

    def plain(self):
        kinds = [*RESOURCE_KINDS, ("tbuffer", "t", "sum += {}_value;")]
        if self.maps_registers:  # DXC then refuses $Globals and counters.
            kinds = [kind for kind in kinds if kind[1] and "Structured" not in kind[0]]
        type, letter, statement = self.chance.choice(kinds)
        name = access = f"R{self.fresh()}"
        is_array = letter and "buffer" not in type and self.sometimes(0.3)
        if is_array:
            access = f"{name}[{self.chance.randrange(3)}]"
        has_counter = letter == "u" and "Structured" in type
        self.declare(type, name, letter, "[3]" * bool(is_array), has_counter)
        self.use(statement.format(access))

    def aggregates(self):
        """Add a struct of resources, or resources inside a cbuffer."""
        name = f"G{self.fresh()}"
        length, index = self.chance.choice([("", ""), ("[2]", "[1]")])
        members = f"Buffer<float> {name}_a{length}; Buffer<float> {name}_b;"
        accesses = [f"{name}_a{index}", f"{name}_b"]
        is_struct = self.sometimes(0.5)
        if is_struct:
            self.declarations.append(f"struct {name}_Type {{ {members} }};")
            before, after = self.annotations("t")
            if not self.is_spirv:  # DXC does not specify the order of implicit members.
                after = f" : register(t{self.numbers.pop()})"
            self.declarations.append(f"{before}{name}_Type {name}{after};")
            accesses = [f"{name}.{access}" for access in accesses]
        else:
            self.declarations.append(f"cbuffer {name} {{ float {name}_value; {members} }};")
        for access in accesses:
            statement = f"sum += {access}[tid.x];"
            if is_struct or self.is_spirv:
                self.use(statement)
            else:  # Nor does it specify the order in a cbuffer that several functions use.
                self.statements.append(statement)

    def counters(self):
        if not any("Holder" in line for line in self.declarations):
            self.declarations.append("struct Holder { RWStructuredBuffer<uint> buffer; };")
            self.functions += [
                "uint Count(RWStructuredBuffer<uint> b) { return b.IncrementCounter(); }",
                "void Fill(RWStructuredBuffer<uint> b, uint n) { b[n] = n; }",
            ]
        # DXIL refuses a buffer that counts both up and down, so each use has buffers of its own.
        statement = self.chance.choice(_COUNTER_USES)
        buffers = {
            role: self.declare("RWStructuredBuffer<uint>", f"C{self.fresh()}", "u", "", True)
            for role in self.chance.sample("abc", 3)
            if f"{{{role}}}" in statement
        }
        self.use(statement.format(**buffers))

    def heaps(self):
        self.use(self.chance.choice(_HEAP_USES).format(n=self.fresh()), may_be_dead=False)

    def conditions(self):
        if not any("HAS_SPIRV" in line for line in self.declarations):
            self.declarations.append("#define HAS_SPIRV defined(__spirv__)")
        first, second = self.chance.sample(_CONDITIONS, 2)
        condition = self.chance.choice([first, f"!({first})", f"({first}) || ({second})"])
        name = f"P{self.fresh()}"
        self.declarations.append(f"#if {condition}")
        self.declare("Buffer<float>", name, "t")
        self.declarations += [f"#define {name}_READ {name}[0]", "#else"]
        self.declarations += [f"#define {name}_READ 0", "#endif"]
        self.use(f"sum += {name}_READ;", may_be_dead=False)

    def templates(self):
        self.choose_between_buffers(_TEMPLATES)

    def overloads(self):
        self.choose_between_buffers(_OVERLOADS)

    def choose_between_buffers(self, patterns):
        """Add code that names two buffers, of which only the right reading uses the right one."""
        definition, expression = self.chance.choice(patterns)
        names = {role: self.declare("Buffer<float>", f"B{self.fresh()}", "t") for role in "ab"}
        names |= {"n": self.fresh(), "bit": self.chance.randrange(2)}
        self.functions.append(definition.format(**names))
        self.use(f"sum += {expression.format(**names)};", may_be_dead=False)

    def flags(self):
        flags = ["-T cs_6_6"]
        optional = {"-auto-binding-space 2": 0.25}
        if not self.is_spirv:
            optional["-flegacy-resource-reservation"] = 0.3
        else:
            flags.append("-spirv")
            optional |= {"-fspv-flatten-resource-arrays": 0.3, "-fspv-target-env=vulkan1.2": 0.3}
            if "heaps" in self.features:
                pins = 1 if self.maps_registers else 0.3
                optional |= {
                    "-fvk-bind-resource-heap 1 0": pins,
                    "-fvk-bind-sampler-heap 4 3": pins,
                }
                optional["-fvk-bind-counter-heap 2 0"] = 0.3
        if self.maps_registers:
            for number, (register, space) in enumerate(self.registers):
                flags.append(f"-fvk-bind-register {register} {space} {number * 5} {number % 2}")
        elif self.is_spirv:
            optional |= {"-fvk-auto-shift-bindings": 0.4, "-fvk-bind-globals 7 1": 0.3}
            for letter in self.chance.sample("btsu", self.chance.randrange(5)):
                space = self.chance.choice(["0", "1", "all"])
                flags.append(f"-fvk-{letter}-shift {self.chance.randrange(40)} {space}")
        flags += [flag for flag, probability in optional.items() if self.sometimes(probability)]
        return " ".join(flags)
