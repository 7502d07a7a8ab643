"""DXC's rules, one at a time, with their reasons and fixes."""

import re

import pytest
from hlsl import compute, outline, places

from bindscope import InputError, check
from bindscope.compiler.fixes.whatif import what_if
from bindscope.compiler.model.change import Bind

COLLIDING = compute(
    """cbuffer C : register(b0) { float x; }; Texture2D T : register(t0);
    SamplerState S : register(s0); RWBuffer<float> U : register(u0);""",
    "U[0] = T.SampleLevel(S, x, 0).x;",
)
HEAPS = compute(
    "RWBuffer<float> Out;",
    """AppendStructuredBuffer<float> q = ResourceDescriptorHeap[0];
    Texture2D t = ResourceDescriptorHeap[1]; SamplerState s = SamplerDescriptorHeap[0];
    q.Append(t.SampleLevel(s, 0, 0).x); Out[0] = 1;""",
)


def reasons(trace):
    return " ".join(step.reason for step in trace.steps)


def errors(*traces):
    return [finding for finding in check(*traces) if finding.severity == "error"]


def test_a_shift_is_added_to_the_register_and_says_so():
    trace = outline(
        compute("Buffer<float> Albedo : register(t3); RWBuffer<float> O;", "O[0] = Albedo[0];"),
        "-spirv -fvk-t-shift 10 0",
    )
    assert places(trace) == {"O": "0:0", "Albedo": "0:13"}
    assert "Albedo is register t3, and -fvk-t-shift adds 10" in reasons(trace)


def test_an_unused_resource_takes_a_binding_but_no_register():
    source = compute("RWBuffer<float> Spare, Out;", "Out[0] = 1;")
    assert places(outline(source, "-spirv")) == {"Out": "0:1"}
    assert "Spare is unused, but DXC numbers before it removes" in reasons(
        outline(source, "-spirv")
    )
    assert places(outline(source, "--compiler dxc")) == {"Out": "u0"}


def test_a_counter_that_is_asked_for_comes_last_and_an_append_buffers_does_not():
    source = "RWStructuredBuffer<uint> Idle, A; AppendStructuredBuffer<uint> B; RWBuffer<uint> C;"
    trace = outline(compute(source, "B.Append(A.IncrementCounter()); C[0] = Idle[0];"), "-spirv")
    assert [resource.label for resource in trace.layout()] == [
        "Idle",
        "A",
        "B",
        "B.counter",
        "C",
        "A.counter",
    ]


def test_a_block_without_data_takes_no_binding():
    source = compute("cbuffer Wrapper { RWBuffer<float> A; }; RWBuffer<float> B;", "A[0] = B[0];")
    assert places(outline(source, "-spirv")) == {"A": "0:0", "B": "0:1"}


@pytest.mark.parametrize(
    ("flags", "bindings"),
    [
        ("", ["0:0", "0:1", "0:2", "0:3"]),
        ("-fvk-bind-sampler-heap 0 0", ["0:1", "0:2", "0:0", "0:3"]),
        ("-fvk-bind-resource-heap 4 1 -fvk-bind-counter-heap 5 1", ["0:0", "1:4", "0:1", "1:5"]),
    ],
)
def test_heaps_come_last_unless_a_flag_places_them(flags, bindings):
    placed = places(outline(HEAPS, f"-spirv {flags}"))
    heaps = [
        "Out",
        "ResourceDescriptorHeap",
        "SamplerDescriptorHeap",
        "ResourceDescriptorHeap.counter",
    ]
    assert [placed[name] for name in heaps] == bindings


def test_real_heaps_take_no_binding():
    trace = outline(HEAPS, "-spirv -fspv-use-descriptor-heap")
    assert [resource.label for resource in trace.layout() if resource.place] == ["Out"]
    assert errors(trace) == []


def test_a_combined_sampler_goes_by_the_shift_of_textures():
    source = """[[vk::combinedImageSampler]] Texture2D T : register(t1);
    [[vk::combinedImageSampler]] SamplerState S : register(s1); RWBuffer<float> O;"""
    trace = outline(
        compute(source, "O[0] = T.SampleLevel(S, 0, 0).x;"),
        "-spirv -fvk-t-shift 5 0 -fvk-s-shift 9 0",
    )
    assert places(trace) == {"O": "0:0", "T": "0:6", "S": "0:6"}
    (sampler,) = (resource for resource in trace.layout() if resource.name == "S")
    assert trace.numbering.summary(sampler) == "S is register s1, which -fvk-t-shift 5 0 makes 0:6."


def test_a_library_numbers_nothing_implicit_without_a_space():
    source = 'RWBuffer<float> O; [shader("raygeneration")] void Rays() { O[0] = 1; }'
    assert places(outline(source, "--compiler dxc")) == {"O": "unbound"}
    assert places(outline(source, "--compiler dxc -auto-binding-space 3")) == {"O": "u0 space3"}


def test_a_register_that_no_flag_maps_is_refused_at_its_line():
    with pytest.raises(InputError, match="no -fvk-bind-register maps s0") as raised:
        outline(COLLIDING, "-spirv -fvk-bind-register b0 0 1 0 -fvk-bind-register t0 0 2 0")
    assert raised.value.line == 2


def test_a_fix_remaps_a_register_in_the_default_space():
    source = compute(
        "Buffer<float> I : register(t0); RWBuffer<float> O : register(u0);", "O[0] = I[0];"
    )
    flags = "-spirv -auto-binding-space 2 -fvk-bind-register t0 2 0 0 -fvk-bind-register u0 2 0 0"
    (finding,) = errors(outline(source, flags))
    (mapping,) = re.findall(r"-fvk-bind-register \w+ \d+ \d+ \d+", finding.fix)
    assert errors(outline(source, f"{flags} {mapping}")) == []


@pytest.mark.parametrize(
    ("flags", "instruction"),
    [
        ("", "with DXC, pass -spirv -fvk-"),
        ("-spirv", "or pass -fvk-"),
        ("-spirv -fvk-u-shift 9 0", "or add -fvk-t-shift 16 all -fvk-s-shift 32 all to your"),
    ],
)
def test_the_shifts_that_a_fix_offers_remove_the_collision(flags, instruction):
    (finding,) = errors(outline(COLLIDING, flags))
    assert finding.fix.startswith("declare ")
    assert instruction in finding.fix
    shifts = " ".join(re.findall(r"-fvk-.-shift \d+ all", finding.fix))
    shifted = places(outline(COLLIDING, f"{flags or '-spirv'} {shifts}"))
    assert len(set(shifted.values())) == 4


def test_a_what_if_overrides_the_register_and_moves_the_implicit():
    trace = outline(
        compute("Buffer<float> A : register(t0); RWBuffer<float> B;", "B[0] = A[0];"), "-spirv"
    )
    assert places(what_if(trace, [Bind(trace.layout()[0].id, 2, 5)])) == {"B": "0:0", "A": "2:5"}


def test_overlapping_registers_quote_dxc():
    source = compute("RWBuffer<float> A[2] : register(u0), B : register(u1);", "A[0][0] = B[0];")
    (finding,) = errors(outline(source, "--compiler dxc"))
    assert (
        "DXC says: resource B at register 1 overlaps with resource A at register 0"
        in finding.message
    )


def test_only_those_who_chose_no_compiler_hear_that_dxc_differs():
    source = compute("RWBuffer<float> Spare, Out;", "Out[0] = 1;")
    codes = [
        [finding.code for finding in check(outline(source, flags))]
        for flags in ("", "--compiler clang", "-spirv", "--triple dxil")
    ]
    assert codes == [["compiler-differs"], [], [], []]


def test_for_dxil_texture_buffers_come_last_and_a_structs_arrays_are_split():
    source = "tbuffer T { float x; }; struct S { Buffer<float> a[2]; }; S G : register(t7); Buffer<float> B; RWBuffer<float> O;"
    trace = outline(compute(source, "O[0] = x + B[0] + G.a[1][0];"), "--compiler dxc")
    assert places(trace) == {"B": "t0", "T": "t1", "G.a.1": "t8", "O": "u0"}


@pytest.mark.parametrize(
    ("registers", "directx", "vulkan"),
    [
        ("register(ps_6_0, u3)", "u3", "0:3"),
        ("register(cs_6_0, u)", "u0", "0:0"),
        ("register(ps, u1) : register(cs_6_0, u2)", "u2", "0:1"),
        ("register(cs, u1) : register(ps, u2)", "u2", "0:1"),
    ],
)
def test_the_profile_in_a_register_is_ignored(registers, directx, vulkan):
    source = compute(f"RWBuffer<float> O : {registers};", "O[0] = 1;")
    placed = [places(outline(source, flags))["O"] for flags in ("--compiler dxc", "-spirv")]
    assert placed == [directx, vulkan]


def test_namesakes_are_told_apart_by_their_namespaces():
    declared = "namespace A { RWBuffer<float> O; } namespace B { RWBuffer<float> O; }"
    bodies = ("A::O[0] = B::O[0];", "B::O[0] = 1;")
    traces = [outline(compute(declared, body), "-spirv") for body in bodies]
    assert places(traces[0]) == {"A::O": "0:0", "B::O": "0:1"}
    assert [resource.name for resource in traces[0].layout()] == ["O", "O"]
    assert check(*traces) == []
    findings = check(*(outline(compute(declared, body), "--compiler dxc") for body in bodies))
    (moved,) = [finding for finding in findings if finding.code == "stage-mismatch"]
    assert "B::O" in moved.fix and "A::O" not in moved.fix


def handle_calls(trace, step):
    """Return each handle call's kind and first two operands, after a step."""
    calls = re.findall(r"= call .*\.handlefrom([a-z]+)\S*\(i32 (\d+), i32 (\d+)", trace.text(step))
    return [" ".join(call) for call in calls]


def test_a_register_starts_explicit_and_only_a_shift_rewrites_it():
    source = compute(
        "Buffer<float> T : register(t3); RWBuffer<float> U : register(u1, space2), Free;",
        "U[0] = Free[0] = T[0];",
    )
    trace = outline(source, "-spirv -fvk-t-shift 10 0")
    assert handle_calls(trace, 0) == ["binding 0 3", "binding 2 1", "implicitbinding 2 0"]
    assert handle_calls(trace, 1) == ["binding 0 13", "binding 2 1", "implicitbinding 2 0"]
    assert trace.steps[1].title == "U → 2:1" and trace.text(2) == trace.text(1)
    directx = outline(source, "--compiler dxc")
    assert directx.text(2) == directx.text(0)
    assert handle_calls(directx, 3) == ["binding 0 3", "binding 2 1", "binding 0 0"]


def test_a_what_if_can_undo_a_shift():
    trace = outline(compute("RWBuffer<int> O : register(u3);", "O[0] = 1;"), "-fvk-u-shift 9 0")
    assert places(what_if(trace, [Bind(trace.layout()[0].id, 0, 3)])) == {"O": "0:3"}


def test_namesakes_on_one_register_stay_two_resources():
    declared = "".join(f"namespace {name} {{ RWBuffer<int> O : register(u1); }}" for name in "AB")
    trace = outline(compute(declared, "A::O[0] = B::O[0];"), "--compiler dxc")
    assert places(trace) == {"A::O": "u1", "B::O": "u1"}


@pytest.mark.parametrize(
    ("functions", "body", "order", "cause"),
    [
        ("uint F() { return A.@; }", "O[0] = F(); O[1] = B.@;", "BA", "F calls A.IncrementCounter"),
        ("", "O[A.@] = B.@;", "BA", "main calls B.IncrementCounter"),
        ("void F(Counted b) { b[0] = 1; }", "F(B); O[0] = A.@;", "BA", "main passes B to F"),
        ("template<class T> void F(T b) {}", "F(B); O[0] = A.@;", "BA", "main passes B to F"),
        ("", "Counted b = B; O[0] = A.@;", "BA", "main assigns B to b"),
        ("Counted F() { return A; }", "F()[0] = B.@;", "BA", "F returns A"),
        ("static Counted b = B;", "O[0] = A.@;", "BA", "the initializer of a static assigns B"),
        ("", "if (tid.x) { return; B.@; } O[0] = A.@;", "BA", "main calls B"),
        ("", "if (false) B.@; O[0] = A.@;", "A", "main calls A"),
        ("struct W { Counted b; };", "W w = { B }; w.b[0] = A.@;", "A", "main calls A"),
        ("uint F() { return A.@; } uint G() { return F(); } uint H() { return B.@; }",
         "O[0] = G() + H();", "BA", "H calls B"),
    ],
)  # fmt: skip
def test_counters_follow_the_order_of_compiling_and_say_why(functions, body, order, cause):
    declared = f"typedef RWStructuredBuffer<uint> Counted; Counted A, B, O; {functions}"
    trace = outline(compute(declared, body).replace("@", "IncrementCounter()"), "-spirv")
    assert "".join(resource.counter_of or "" for resource in trace.layout()) == order
    assert f"DXC makes this counter because {cause}" in reasons(trace)


@pytest.mark.parametrize(
    ("declared", "use", "flags", "expected", "words"),
    [
        (
            "struct S { Buffer<int> b; }; S G; Buffer<int> T[4];",
            "T[2][0]",
            "-spirv",
            {"T": "0:1", "O": "0:5"},
            "reserves 4 bindings in a row for the array T, which stays one variable",
        ),
        (
            "struct S { int i; }; TextureBuffer<S> T;",
            "T.i",
            "-fvk-auto-shift-bindings -fvk-t-shift 10 0 -fvk-u-shift 20 0",
            {"T": "0:0", "O": "0:20"},
            "never shifts a counter, an acceleration structure, a TextureBuffer",
        ),
        (
            "Buffer<int> T;",
            "T[0]",
            "-fvk-t-shift 10 0",
            {"T": "0:0", "O": "0:1"},
            "because T has no register; -fvk-auto-shift-bindings would apply it",
        ),
        (
            "Buffer<int> T : register(t1, space1);",
            "T[0]",
            "-fvk-t-shift 10 0",
            {"T": "1:1", "O": "0:0"},
            "-fvk-t-shift 10 0 shifts only space0",
        ),
        (
            "cbuffer K { Buffer<int> Inner : register(t5); }; Buffer<int> T;",
            "Inner[0] + T[0]",
            "--compiler dxc",
            {"T": "t0", "Inner": "t1", "O": "u0"},
            "serves it after the globals, in space0, and ignores its register, t5",
        ),
        (
            "Buffer<int> Spare : register(t0), T;",
            "T[0]",
            "--compiler dxc",
            {"T": "t0", "O": "u0"},
            "The unused Spare names a register there, which -flegacy-resource-reservation",
        ),
    ],
)
def test_a_surprising_place_comes_with_its_cause(declared, use, flags, expected, words):
    trace = outline(compute(f"{declared} RWBuffer<int> O;", f"O[0] = {use};"), flags)
    assert places(trace) == expected
    assert words in reasons(trace)


def test_with_mapped_registers_the_counter_heap_needs_no_flag_and_ignores_the_others():
    body = "AppendStructuredBuffer<int> q = ResourceDescriptorHeap[0]; q.Append(I[0]);"
    flags = "-fvk-bind-register t0 0 0 0 -fvk-bind-resource-heap 1 0"
    trace = outline(compute("Buffer<int> I : register(t0);", body), flags)
    assert places(trace)["ResourceDescriptorHeap.counter"] == places(trace)["I"] == "0:0"
    assert "marks no binding as taken" in reasons(trace)


@pytest.mark.parametrize(
    ("environment", "binding"), [("", "1:0"), ("vulkan1.1", "1:3"), ("vulkan1.3", "1:6")]
)
def test_the_macros_give_the_versions_of_dxc_and_of_spirv(environment, binding):
    declared = """[[vk::binding(__SPIRV_MINOR_VERSION__, __SPIRV_MAJOR_VERSION__)]] Buffer<int> S;
    [[vk::binding(__DXC_VERSION_RELEASE, __DXC_VERSION_MINOR)]] RWBuffer<int> D;"""
    flags = f"-spirv {environment and f'-fspv-target-env={environment}'}"
    assert places(outline(compute(declared, "D[0] = S[0];"), flags)) == {
        "S": binding,
        "D": "9:2602",
    }
