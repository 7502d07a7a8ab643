"""Root signatures: their forms, their faults, and what they must cover."""

import pytest
from containers import SIGNATURE, compute_shader, container
from hlsl import compute, options, outline, read

from bindscope import InputError, check, legalize, load
from bindscope.app.state.workspace import open_workspace
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.fixes import review
from bindscope.compiler.fixes.whatif import with_fix
from bindscope.compiler.model.options import Options
from bindscope.compiler.pipeline import Pipeline
from bindscope.compiler.readers.application.read import read_application

BODY = "Out[0] = Many[1][0];"
DECLARED = "Buffer<float> Many[3] : register(t2); RWStructuredBuffer<float> Out : register(u0);"


def shader(signature, declared=DECLARED, body=BODY):
    return compute(f'{declared}\n[RootSignature("{signature}")]', body)


def errors(signature, **parts):
    findings = check(outline(shader(signature, **parts), "--compiler dxc"))
    return [(finding.code, finding.summary) for finding in findings if finding.severity == "error"]


@pytest.mark.parametrize(
    "signature",
    [
        "UAV(u0), DescriptorTable(SRV(t2, numDescriptors = 3))",
        "uav(u0, flags = DATA_VOLATILE), descriptortable(srv(numDescriptors = UNBOUNDED, t0))",
        "RootFlags(0), DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0, offset = 0))",
    ],
)
def test_one_that_fits_raises_nothing(signature):
    assert errors(signature) == []


@pytest.mark.parametrize(
    ("signature", "code", "words"),
    [
        ("UAV(u0)", "not-in", "Many at t2-t4 is not in"),
        (
            "UAV(u0), DescriptorTable(SRV(t2), SRV(t3, numDescriptors = 2))",
            "not-in",
            "inside one range",
        ),
        ("UAV(u0, visibility = SHADER_VISIBILITY_PIXEL), T", "not-in", "for the compute shader"),
        ("UAV(u0), UAV(u0, visibility = SHADER_VISIBILITY_PIXEL), T", "bad", "overlap at u0"),
        ("UAV(u0), RootConstants(b0, num32BitConstants = 62), T", "bad", "65 DWORDs"),
        ("DescriptorTable(UAV(u0), Sampler(s0)), T", "bad", "mixes samplers"),
        (
            "DescriptorTable(UAV(u0, numDescriptors = unbounded), CBV(b0)), T",
            "bad",
            "after an unbounded",
        ),
    ],
)
def test_faults(signature, code, words):
    ((raised, summary),) = errors(
        signature.replace(", T", ", DescriptorTable(SRV(t2, numDescriptors = 3))")
    )
    assert (raised, words in summary) == (f"{code}-root-signature", True)


def test_a_heap_needs_its_flag():
    parts = {"declared": "", "body": "RWBuffer<float> b = ResourceDescriptorHeap[0]; b[0] = 1;"}
    assert "lacks CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED" in errors("", **parts)[0][1]
    assert errors("RootFlags(CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED)", **parts) == []


def test_a_stage_without_a_signature_is_held_to_the_others():
    vertex = '[RootSignature("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), SRV(t0)")] float4 main() : SV_Position { return 0; }'
    pixel = "StructuredBuffer<float4> A : register(t0); float4 main() : SV_Target { return A[0]; }"
    (finding,) = check(outline(vertex, "--compiler dxc"), outline(pixel, "--compiler dxc"))
    assert finding.fix.startswith("remove DENY_PIXEL_SHADER_ROOT_ACCESS")


def test_a_finding_has_both_lines_and_a_fix_for_either_side(request):
    source = (
        request.config.rootpath / "samples/application/not-in-root-signature.hlsl"
    ).read_text()
    workspace = open_workspace([outline(source, "--compiler dxc")])
    (finding,) = workspace.findings
    assert [location.line for location in finding.locations] == [11, 6]
    assert "took t3, the lowest gap" in finding.message
    assert workspace.edited("fix", finding.changes).findings == []
    table = finding.fix.partition("or add ")[2].partition(" to the")[0]
    assert check(outline(source.replace("CBV(b0),", f"CBV(b0), {table},"), "--compiler dxc")) == []


def test_llvms_metadata_is_the_same_signature(clang):
    text = "RootConstants(b2, space = 1, num32BitConstants = 3), UAV(u0), StaticSampler(s3, space = 2), DescriptorTable(SRV(t2, numDescriptors = 2), visibility = SHADER_VISIBILITY_PIXEL)"
    compiled = read(shader(text), options(f"--triple dxil --clang {clang.path}"))
    slots = [
        [slot[:4] for slot in trace.program.root_signatures["main"].slots]
        for trace in (compiled, legalize(compiled.text(0)))
    ]
    assert slots[0] == slots[1] and len(slots[0]) == 4


@pytest.mark.parametrize(
    ("text", "suffix", "line"),
    [
        ("// Ours\nCBV(b0),\nSRV(t7)", "", 3),
        ('"CBV(b0), "\n"SRV(t7)"', "", 2),
        ('#define ONLY "CBV(b0), " \\\n  "SRV(t7)"', "", 2),
        ('#define A "SRV(t7)"\n#define PART "CBV(b0), "\n#define B PART \\\n "SRV(t7)"', ":B", 4),
    ],
)
def test_the_forms_of_a_file(tmp_path, text, suffix, line):
    (tmp_path / "a.hlsli").write_text(text)
    first, second = read_application(f"{tmp_path / 'a.hlsli'}{suffix}", Options(CLANG)).slots
    assert (str(first.place), str(second.place), second.span.line) == ("b0", "t7", line)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("CBV(b0),\nSRV(u1)", 2, "a register such as t0 is needed, not 'u1'"),
        ("CBV(b0)\nSRV(t1)", 2, "expected ',', found 'SRV'"),
        ("\nCBV(b0, spaec = 1)", 2, "expected one of space"),
        ("RootConstants(b0)", 1, "RootConstants needs num32BitConstants"),
        ("DescriptorTable(\nSRV(t0", 2, "found the end"),
        ('#define A "CBV(b0)"\n#define B "CBV(b1)"', 1, "it has A and B"),
    ],
)
def test_a_malformed_one_gets_its_line_and_cause(tmp_path, text, line, words):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError) as raised:
        read_application(str(tmp_path / "a.txt"), Options(CLANG))
    assert (raised.value.line, words in raised.value.message) == (line, True)


def test_a_container_is_checked_against_the_signature_in_it(tmp_path):
    (tmp_path / "a.cso").write_bytes(compute_shader(heaps=1))
    trace = load(tmp_path / "a.cso")
    assert [(resource.where, resource.hlsl_type) for resource in trace.layout()][:2] == [
        ("t2", "Texture2D"),
        ("u0", "RWStructuredBuffer"),
    ]
    assert sorted(finding.summary for finding in check(trace)) == [
        "t2 is not in the root signature",
        "the shader uses the resource heap, and the root signature lacks CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
        "u0 has a counter, and so cannot be a root descriptor",
    ]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (compute_shader()[:-3], "cut short"),
        (container(RTS0=SIGNATURE), "pass it as --layout"),
        (container(SHEX=b""), "FXC"),
    ],
)
def test_a_container_that_is_no_shader_says_what_it_is(tmp_path, data, words):
    (tmp_path / "a.cso").write_bytes(data)
    with pytest.raises(InputError, match=words):
        load(tmp_path / "a.cso")


@pytest.mark.parametrize(
    ("members", "value", "needed"),
    [
        ("float4 a; uint4 b;", "a.x", 4),
        ("float4 a; uint4 b;", "b.w", 8),
        ("float a; float3 b; float c;", "b.z + a", 4),
        ("float2 a; float3 b;", "b.z", 7),
        ("float a[4]; float b;", "a[2]", 9),
        ("float a[4]; float b;", "b", 14),
        ("Light a[2];", "a[1].range", 12),
        ("float a : packoffset(c3.y); float b : packoffset(c0);", "a + b", 14),
    ],
)
def test_root_constants_must_reach_the_last_member_that_is_read(members, value, needed):
    def pipeline(dwords):
        declared = f"struct Light {{ float3 at; float range; float spare; }}; cbuffer Args : register(b0) {{ {members} }}; {DECLARED}"
        signature = f"RootConstants(b0, num32BitConstants = {dwords}), UAV(u0)"
        return Pipeline([outline(shader(signature, declared, f"Out[0] = {value};"), "--compiler dxc")])  # fmt: skip

    assert review.check(pipeline(needed)) == []
    short = pipeline(needed - 1)
    (finding,) = review.check(short)
    assert (finding.code, f"up to DWORD {needed}," in finding.summary) == ("past-root-constants", True)  # fmt: skip
    assert [review.check(with_fix(short, fix)) for fix in finding.fixes] == [[], []]
