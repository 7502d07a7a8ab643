"""Unreadable HLSL gets a file, a line and a cause. Files open however an editor saved them."""

import pytest
from hlsl import compute

SHADER = compute("RWBuffer<float> Out;", "Out[0] = 1;")
DOUBLING = "#define A0 x x\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
CALLS = "RWBuffer<float> O; void f0() { O[0] = 1; }" + "".join(
    f"void f{n + 1}() {{ f{n}(); f{n}(); }}" for n in range(40)
)


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ('\n#include "gone.h"', 2, "cannot find the include 'gone.h'"),
        ("\n\n#error no good", 3, "#error no good"),
        ("\nvoid main() {\n  f(1;\n}", 3, "this '(' is not closed"),
        ("\n/* open", 2, "comment is never closed"),
        ("\n#if 1\n", 2, "unterminated"),
        (
            "float4 A() : SV_Target { return 0; }\n[numthreads(1,1,1)] void B() {}",
            1,
            "it has A and B",
        ),
        ("\nMyTexture T : register(t0);" + SHADER, 2, "looks like a resource"),
        ("\nTexture2D T[Size()];" + SHADER, 2, "cannot work out the length of T"),
        ('#include "a.hlsl"', 1, "include itself"),
        pytest.param(DOUBLING + "A40", 42, "500,000 tokens", id="macros"),
        pytest.param("\nint x = " + "(" * 9999, 2, "nested more than 64", id="brackets"),
        pytest.param(CALLS + "void main() { f40(); }", 1, "150,000 steps", id="calls"),
        ("struct S { Texture2D a; };\nS all[99999];" + SHADER, 2, "more than 4,096 resources"),
    ],
)
def test_the_message_has_the_line_and_the_cause(run, tmp_path, source, line, words):
    path = tmp_path / "a.hlsl"
    path.write_text(source)
    status, out, err = run("layout", path, "--outline")
    assert (status, out) == (2, "")
    assert err.replace("\\", "/").startswith(f"{path.as_posix()}:{line}:") and words in err


def test_an_error_in_a_header_names_the_header(run, tmp_path):
    (tmp_path / "a.hlsl").write_text('#include "b.h"\n' + SHADER)
    (tmp_path / "b.h").write_text("\n#error here")
    said = run("layout", tmp_path / "a.hlsl", "--outline")[2]
    assert said.startswith(f"{tmp_path.as_posix()}/b.h:2:")


@pytest.mark.parametrize(
    "data",
    [
        SHADER.encode("utf-8-sig"),
        SHADER.replace("\n", "\r\n").encode(),
        SHADER.replace(";", "; // \xa9 Caf\xe9", 1).encode("cp1252"),
        SHADER.rstrip().encode(),
    ],
)
def test_files_as_people_save_them_give_one_result(run, tmp_path, data):
    path = tmp_path / "a.hlsl"
    path.write_text(SHADER)
    clean = run("layout", path, "--outline")
    path.write_bytes(data)
    assert run("layout", path, "--outline") == clean


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_utf_16_is_named(run, tmp_path, encoding):
    (tmp_path / "a.hlsl").write_text(SHADER, encoding)
    status, _, err = run("layout", tmp_path / "a.hlsl")
    assert (status, "UTF-16" in err) == (2, True)


def test_includes_written_for_windows_are_found_once(run, tmp_path):
    (tmp_path / "Common").mkdir()
    (tmp_path / "Common" / "Out.hlsli").write_text("#pragma once\nRWBuffer<float> Out;")
    includes = '#include "common\\OUT.hlsli"\n#include "Common/Out.hlsli"'
    (tmp_path / "a.hlsl").write_text(compute(includes, "Out[0] = 1;"))
    status, out, _ = run("layout", tmp_path / "a.hlsl", "--outline")
    assert (status, out.count("RWBuffer")) == (0, 1)
