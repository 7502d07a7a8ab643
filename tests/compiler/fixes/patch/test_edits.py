"""A patch changes the bytes at the spans that the parser kept, and no other bytes."""

import codecs
import random

import pytest
from hlsl import options, read

from bindscope import check
from bindscope.compiler.fixes.patch.patch import Patch
from bindscope.compiler.model.change import Bind, MarkNonUniform, Rename

MAIN = b"\nfloat4 main(uint i : I) : SV_Target { return A[0]; }\n"
BINDING = b"[[vk::binding(5, 1)]] "
NOISE = [b" ", b"\t", b"\r\n", b"\n", b" \\\r\n", b"/* caf\xe9 \xe2\x82 */", "/* é€😀 */".encode()]


def move(trace, **fields):
    (resource,) = (resource for resource in trace.layout() if resource.name == "A")
    return Bind(resource.id, 1, 5, **fields)


@pytest.fixture
def patched(tmp_path):
    """Return the shader's new bytes, or the reason why the change cannot be written."""

    def patched(data, make_change=move, flags="-spirv", saved_later=None):
        path, patch = tmp_path / "a.hlsl", Patch()
        trace = read(data, options(flags), str(path))
        path.write_bytes(saved_later or data)
        return patch.add([(trace, make_change(trace))]) or next(iter(patch.files().values()))

    return patched


@pytest.mark.parametrize("seed", range(20))
def test_all_other_bytes_survive(patched, seed):
    rng = random.Random(seed)
    gaps = [b"".join(rng.choices(NOISE, k=3)) for _ in range(5)]
    template = rng.choice([b"", codecs.BOM_UTF8]) + (
        b"%s@Buffer<float4>%sA%s:%sregister(t0)%s;" % tuple(gaps) + MAIN
    )
    source = template.replace(b"@", b"")
    assert patched(source) == template.replace(b"@", BINDING)
    assert patched(source, flags="--compiler dxc") == source.replace(b"t0", b"t5, space1")


@pytest.mark.parametrize(
    ("before", "register", "after"),
    [
        (b"A : register(t0)", (7, 0), b"A : register(t7)"),
        (b"A : register( t0, space0 )", (7, 0), b"A : register(t7, space0)"),
        (b"A : register(t0)", (7, 2), b"A : register(t7, space2)"),
        (b"Z : register(t1), A : register(t0)", (7, 0), b"Z : register(t1), A : register(t7)"),
    ],
)
def test_a_move_can_be_written_as_another_register(patched, before, register, after):
    template = b"Buffer<float4> %s;" + MAIN
    result = patched(template % before, lambda trace: move(trace, register=register))
    assert result == template % after


@pytest.mark.parametrize(
    "template",
    [
        b"#define OTHER Buffer<float> Z;\nOTHER @Buffer<float4> A;",
        b"#define OF(type) Buffer<type>\n@OF(float4) A;",
        b"#define SLOT register(t0)\n@Buffer<float4> A : SLOT;",
        b"cbuffer C { float c; @Buffer<float4> A; }",
        b"void f() {} @Buffer<float4> A;",
    ],
)
def test_an_attribute_goes_where_the_declaration_starts(patched, template):
    assert patched(template.replace(b"@", b"") + MAIN) == template.replace(b"@", BINDING) + MAIN


def test_a_register_that_a_macro_writes_is_left(patched):
    source = b"#define SLOT register(t0)\nBuffer<float4> A : SLOT;" + MAIN
    assert "a macro writes the register of A" in patched(source, flags="--compiler dxc")


@pytest.mark.parametrize(
    ("start", "end"), [(b"Buffer<float4> A : register(t0", b");"), (b"Buffer<float4> A[1", b"];")]
)
def test_a_declaration_that_ends_in_a_header_is_left(patched, tmp_path, start, end):
    (tmp_path / "end.hlsli").write_bytes(end)
    source = start + b'\n#include "end.hlsli"' + MAIN.replace(b"A[0]", b"A[0][0]")
    assert (
        patched(source, flags="--compiler dxc") == "the declaration of A is spread over two files"
    )


def test_a_file_that_changed_after_it_was_read_is_left(patched):
    source = b"Buffer<float4> A;" + MAIN
    assert "has changed since it was read" in patched(source, saved_later=b"  " + source)


@pytest.mark.parametrize(
    ("use", "marked"),
    [
        (b"A[i + /* c */\n 1]", b"A[NonUniformResourceIndex(i + /* c */\n 1)]"),
        (b"AT(i + 1)", b"AT(NonUniformResourceIndex(i + 1))"),
        (b"A[NEXT(i)]", b"A[NonUniformResourceIndex(NEXT(i))]"),
        (b"AFTER(i)", None),
    ],
)
def test_a_mark_wraps_the_index_where_the_user_wrote_it(patched, use, marked):
    template = (
        b"#define AT(k) A[k]\n#define NEXT(k) k + 1\n#define AFTER(k) A[k + 1]\nBuffer<float4> A[8];"
        b"float4 main(uint i : I) : SV_Target { return %s[0]; }"
    )

    def mark(trace):
        (finding,) = check(trace)
        ((_, change),) = finding.changes
        assert isinstance(change, MarkNonUniform)
        return change

    result = patched(template % use, mark)
    assert result == template % marked if marked else "a macro writes the index" in result


def test_a_rename_reaches_into_arguments_but_not_into_definitions(patched):
    def rename(trace):
        return Rename(trace.layout()[0].id, "B")

    source = b"#define FIRST(x) x[0]\nBuffer<float4> A;" + MAIN.replace(b"A[0]", b"FIRST(A)")
    assert patched(source, rename) == source.replace(b"A", b"B")
    source = b"#define FIRST A[0]\nBuffer<float4> A;" + MAIN.replace(b"A[0]", b"FIRST")
    assert "a macro writes the name" in patched(source, rename)
