"""Tests that git applies what `check --patch` prints, and that the result checks clean."""

import shutil
import subprocess
from pathlib import Path

import pytest

from bindscope.app.cli import main

FAULTS = Path(__file__).parents[3] / "samples/faults"
SAMPLES = sorted({path.name.partition(".")[0] for path in FAULTS.glob("*.hlsl")})
NOT_IN_HLSL = {"heap-index-conflict"}
"""Only the application knows which index holds which descriptor."""
FIRST = "cbuffer C : register(b0) { float c; };\n"
MAIN = "\nfloat4 main(uint i : I) : SV_Target { return c * A[0] * B[0]; }\n"


@pytest.fixture
def patch(tmp_path, monkeypatch, capfdbinary, git):
    """Apply the patch below git's root. Return the messages, and the status of a new check."""
    subprocess.run([git, "init", "-q", tmp_path], check=True)
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")

    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def patch(*words):
        before = contents()
        assert main(["check", *words, "--strict", "--patch"]) == 1
        out, err = capfdbinary.readouterr()
        assert contents() == before
        if out:
            subprocess.run([git, "-c", "core.autocrlf=false", "apply"], input=out, check=True)
            assert contents() != before
        status = main(["check", *words, "--strict"])
        capfdbinary.readouterr()
        return err.decode(), status

    return patch


@pytest.mark.parametrize("reader", ["outline", "clang"])
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_fault_sample(patch, sample, reader, request):
    files = [shutil.copy(path, path.name) for path in sorted(FAULTS.glob(f"{sample}.*hlsl"))]
    flags = ["--triple", "dxil"] if sample.startswith("dx-") else []
    if sample in NOT_IN_HLSL:
        said, status = patch(*files, "--outline")
        assert ("not patched, since the fix is a choice" in said, status) == (True, 1)
        return
    flags += (
        ["--clang", request.getfixturevalue("clang").path] if reader == "clang" else ["--outline"]
    )
    assert patch(*files, *flags) == ("", 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "Buffer<float4> A : register(t0), B : register(t1),Z[2];",
            "[[vk::binding(3, 0)]] Buffer<float4> A : register(t0); Buffer<float4> B : register(t1);"
            " Buffer<float4> Z[2];",
        ),
        (
            "[[vk::binding(0)]] Buffer<vector<float, 4> > A, /* , */ B;",
            "[[vk::binding(1, 0)]] Buffer<vector<float, 4> > A; /* , */"
            " [[vk::binding(2, 0)]] Buffer<vector<float, 4> > B;",
        ),
        (
            "#if 0\n[[vk::binding(7)]]\n#else\n[[ vk::binding(0) ]] // A\n#endif\nBuffer<float4> A, B;",
            None,
        ),
        (
            "#define D(n) Buffer<float4> n;\nD(B)\n/* a\n; */ Buffer<float4> \\\n A : register(t0);",
            "#define D(n) Buffer<float4> n;\nD(B)\n/* a\n; */ [[vk::binding(2, 0)]] Buffer<float4>"
            " \\\n A : register(t0);",
        ),
        (
            "#define T Buffer<float4>\n#if 1\n[[vk::binding(0)]]\n#else\n[[vk::binding(7)]]\n#endif\nT A; T B;",
            "#define T Buffer<float4>\n#if 1\n[[vk::binding(2, 0)]]\n#else\n[[vk::binding(7)]]\n#endif\nT A; T B;",
        ),
    ],
)
def test_declarations_as_people_write_them(patch, before, after):
    first = FIRST.replace("cbuffer", "[[vk::binding(0)]] cbuffer")
    Path("a.hlsl").write_text(first + before + MAIN)
    said, status = patch("a.hlsl", "-spirv")
    assert Path("a.hlsl").read_text() == first + (after or before) + MAIN
    assert (status, "has a directive in it" in said) == ((0, False) if after else (1, True))


@pytest.mark.parametrize(
    ("declaration", "reason"),
    [
        ("#define D(n) Buffer<float4> n : register(t0)\nD(A);", "the declaration of A at a.hlsl:3"),
        ("#define D Buffer<float4> A : register(t0);\nD", "the declaration of A at a.hlsl:3"),
        (
            "#define AT(n) [[vk::binding(n)]]\nAT(0) Buffer<float4> A;",
            "the binding of A at a.hlsl:3",
        ),
        ("#define D Buffer<float> Z; Buffer<float4>\nD A : register(t0);", "the declaration of A"),
    ],
)
def test_what_a_macro_writes_is_left_and_named(patch, declaration, reason):
    text = f"{FIRST}{declaration}\nBuffer<float4> B;{MAIN}"
    Path("a.hlsl").write_text(text)
    said, status = patch("a.hlsl", "-spirv")
    assert f"not patched, since a macro writes {reason}" in said
    assert (status, Path("a.hlsl").read_text()) == (1, text)


def test_a_header_keeps_its_bom_line_ends_and_stray_bytes(patch):
    header = b"\xef\xbb\xbf%sBuffer<float4> A : register(t0); // caf\xe9\r\nBuffer<float4> B;"
    Path("my inc").mkdir()
    Path("my inc/é.hlsli").write_bytes(header % b"")
    Path("a.hlsl").write_text(f'{FIRST}#include "my inc/é.hlsli"{MAIN}')
    assert patch("a.hlsl", "-spirv") == ("", 0)
    assert Path("my inc/é.hlsli").read_bytes() == header % b"[[vk::binding(2, 0)]] "


def test_a_counter_under_dxc(patch):
    text = "[[vk::binding(1), vk::counter_binding(%d)]] AppendStructuredBuffer<float> Q;\n"
    body = "[numthreads(1,1,1)] void main() { Q.Append(c); }\n"
    Path("a.hlsl").write_text(FIRST + text % 0 + body)
    assert patch("a.hlsl", "-spirv") == ("", 0)
    assert Path("a.hlsl").read_text() == FIRST + text % 2 + body


def test_every_access_is_marked_in_arrays_and_heaps(patch):
    text = (
        "Buffer<float4> A[8];\nfloat4 main(uint i : I) : SV_Target {\n"
        "  Buffer<float4> h = ResourceDescriptorHeap[%s];\n"
        "  float4 a = A[%s][0] + A[3][0];\n  return a * A[%s][1] * h[0];\n}\n"
    )
    Path("a.hlsl").write_text(text % ("i + 1", "i", "i"))
    assert patch("a.hlsl", "-spirv") == ("", 0)
    marked = (f"NonUniformResourceIndex({index})" for index in ("i + 1", "i", "i"))
    assert Path("a.hlsl").read_text() == text % tuple(marked)


def test_a_rename_follows_the_scopes(patch):
    text = (
        "namespace P { RWBuffer<float> D; }\n"
        "namespace Q { RWBuffer<float> @; static float f() { float x = @[1]; float D = x; return D; } }\n"
        "[numthreads(1,1,1)] void main() { float x = Q::@[2]; Q::@[0] = P::D[0] + x; }\n"
    )
    Path("a.hlsl").write_text(text.replace("@", "D"))
    assert patch("a.hlsl", "--outline") == ("", 0)
    assert Path("a.hlsl").read_text() == text.replace("@", "D2")


def test_a_shared_header_breaks_no_other_pipeline_of_a_folder(patch):
    Path("h.hlsli").write_text("Buffer<float4> A : register(t0);\n")
    Path("a.hlsl").write_text(f'{FIRST}#include "h.hlsli"\nBuffer<float4> B;{MAIN}')
    other = FIRST.replace("b0", "b2")
    Path("b.hlsl").write_text(f'{other}#include "h.hlsli"\nBuffer<float4> B;{MAIN}')
    assert patch(".", "-spirv") == ("", 0)


@pytest.mark.parametrize(
    ("capture", "reason"),
    [
        ("swapped-sets", "the fix changes the application's calls, which a patch cannot do"),
        ("disturbed-set", "the fix changes the application's calls, which a patch cannot do"),
        ("moved-binding", "is a binary; for a patch, check its source"),
    ],
)
def test_a_capture_says_why_it_is_not_patched(run, capture, reason):
    _, diff, said = run("check", FAULTS.parent / f"captures/{capture}.gfxr", "--patch")
    assert (diff, reason in said) == ("", True)
