"""Files as people have them: saved in any way, compiled, optimized or not, or binary."""

import json
import re
import subprocess
from pathlib import Path

import llvmlite.binding as llvm
import pytest

from bindscope import InputError, check, diff, load
from bindscope.app.inputs import open_names
from bindscope.compiler import limits
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.fixes.whatif import what_if
from bindscope.compiler.model.change import Drop
from bindscope.compiler.model.options import Options
from bindscope.compiler.tools import clang as clang_module
from bindscope.compiler.tools.floats import exact_floats
from bindscope.compiler.verify.crosscheck import crosscheck
from bindscope.compiler.verify.verdict import Verdict

from binaries import assemble, every_kind, variable
from modules import SAMPLES, Shader, places, sample

SHADERS = sorted((Path(__file__).parents[2] / "shaders").glob("*.hlsl"))


def saved(path, data):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("a.ll", lambda text: text.replace("\n", "\r\n")),
        ("a.ll", lambda text: "\ufeff" + text),
        (
            "a.ll",
            lambda text: text.replace("  ", "\t").replace(", ", ",\t").replace("i32 ", "i32\t"),
        ),
        ("a.ll", lambda text: text.replace("\n", "  \n")),
        ("a.ll", str.rstrip),
        ("A.LL", str),
        ("no extension", str),
        ("schattierung é 影.ll", lambda text: text + "; é 影\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, change):
    for clean in (sample("heap-counters")[0], sample("dx-ranges")[0]):
        trace = load(saved(tmp_path / name, change(clean.program.ir.text)))
        assert trace.layout() == clean.layout()
        assert [step.title for step in trace.steps] == [step.title for step in clean.steps]


def test_new_lines_end_as_the_files_own_do(tmp_path):
    (clean,) = sample("heap-counters")
    trace = load(saved(tmp_path / "a.ll", clean.program.ir.text.replace("\n", "\r\n")))
    assert trace.text() == clean.text().replace("\n", "\r\n")


def test_names_beyond_ascii(tmp_path):
    shader = Shader()
    shader.implicit("影é", 0)
    assert places(load(saved(tmp_path / "a.ll", shader.text))) == {"影é": "0:0"}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "latin-1"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(InputError, match="not UTF-8 text .* another encoding"):
        load(
            saved(
                tmp_path / "a.ll",
                ("; é\n" + sample("explicit")[0].program.ir.text).encode(encoding),
            )
        )


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda text: text.replace("\n", "\r"), "CR alone"), ("\x1b[32m{}".format, "colour codes")],
)
def test_text_that_llvm_cannot_read_either_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        load(saved(tmp_path / "a", change(sample("explicit")[0].program.ir.text)))


@pytest.mark.parametrize(
    ("pointer", "words"),
    [
        ("a.spv", "a.spv"),
        ("a.hlsl", "a.hlsl"),
        ("a.hlsli", "b.hlsl"),
        ("a.json", "sample:counters --layout a.json"),
        ("s/a.frag", "s"),
    ],
)
def test_a_git_lfs_pointer_is_named(run, tmp_path, monkeypatch, pointer, words):
    monkeypatch.chdir(tmp_path)
    Path("s").mkdir()
    Path("b.hlsl").write_text('#include "a.hlsli"\n')
    Path(pointer).write_text(
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4d' * 32}\nsize 1234\n"
    )
    status, out, err = run("check", *words.split())
    cause = "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"
    assert (status, f"{pointer}:1:1: error: {cause}\n" in out + err) == (2, True)


def test_past_the_limits(tmp_path):
    with open(tmp_path / "big.ll", "wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MiB"):
        load(tmp_path / "big.ll")
    with pytest.raises(InputError, match="32 MiB at most"):
        load(saved(tmp_path / "big.spv", assemble([]) + bytes(limits.SPIRV_BYTES)))


def test_bitcode(tmp_path):
    shader = Shader()
    shader.write(shader.implicit("A", 0, 3))
    bitcode = llvm.parse_assembly(shader.text).as_bitcode()
    assert places(load(saved(tmp_path / "a.bc", bitcode))) == {"A": "3:0"}
    with pytest.raises(InputError, match="`llvm-dis .*b.bc -o .*b.ll`"):
        load(saved(tmp_path / "b.bc", bitcode[:60]))


@pytest.mark.parametrize("order", "<>")
def test_a_binary_of_every_kind(tmp_path, order):
    trace = load(saved(tmp_path / "a", assemble(every_kind(), order)))
    assert [
        (r.name, r.where, r.count, r.descriptor_type, r.counter_of, r.used) for r in trace.layout()
    ] == [
        ("Queue", "0:0", 1, "STORAGE_BUFFER", None, True),
        ("Sky", "0:0", 9, "COMBINED_IMAGE_SAMPLER", None, True),
        ("hidden", "0:1", 1, "STORAGE_BUFFER", "Queue", False),
        ("Frame", "0:2", 1, "UNIFORM_BUFFER", None, False),
        ("Samplers", "0:9", 0, "SAMPLER", None, True),
        ("Scene", "1:0", 1, "ACCELERATION_STRUCTURE_KHR", None, False),
        ("Albedo", "1:1", 1, "INPUT_ATTACHMENT", None, False),
        ("counter.var.Gone", "2:0", 1, "STORAGE_BUFFER", "Gone", False),
    ]
    assert (trace.steps, check(trace)) == ([], [])
    assert [r.name for r in trace.layout() if trace.writes(r.id)] == ["Queue"]


def test_binaries_are_checked_and_compared(tmp_path):
    good, bad = (load(saved(tmp_path / f"{n}.spv", assemble(every_kind(n)))) for n in (9, 0))
    assert [(f.code, f.resources) for f in check(bad) if f.severity == "error"] == [
        ("type-collision", ["Queue", "Samplers"])
    ]
    assert [(d.name, d.change) for d in diff(good, bad)] == [("Samplers", "moved")]


def test_a_broken_binary_is_refused(tmp_path):
    whole = assemble(every_kind())
    endless = assemble([(29, 3, 3), *variable(20, "A", 3, 0, 0, 0)])
    for data in (endless, *(whole[:end] for end in range(4, len(whole), 6))):
        try:
            trace = load(saved(tmp_path / "a.spv", data))
        except InputError as error:
            assert "malformed SPIR-V" in str(error)
        else:
            pytest.fail(f"{len(data)} bytes gave {trace.layout()}")


@pytest.mark.parametrize(
    ("written", "exact"),
    [
        ("fadd float %x.1.5, 4.300000e+00", "fadd float %x.1.5, 0x4011333340000000"),
        ("double 0.1, half 1.5", "double 0x3FB999999999999A, half 0xH3E00"),
        ("float f0x3F800001, float 0x1.8p1", "float 0x3FF0000020000000, float 0x4008000000000000"),
        (
            "float -inf, float +qnan, float +snan(0x1)",
            "float 0xFFF0000000000000, float 0x7FF8000000000000, float 0x7FF0000020000000",
        ),
        ('float 0x3FB99999A0000000, !"1.5" ; 2.5', 'float 0x3FB99999A0000000, !"1.5" ; 2.5'),
    ],
)
def test_float_literals_stay_exact(written, exact):
    assert exact_floats(written) == exact


def test_unoptimized_ir_is_optimized_first(tmp_path):
    shader = Shader()
    shader.line("%slot = alloca i32\n  store i32 5, ptr %slot")
    order = shader.value("load i32, ptr %slot")
    shader.implicit("Unused", 0)
    shader.line(f"store float 4.300000e+00, {shader.pointer(shader.implicit('Used', order))}")
    text = 'target datalayout = "e-ve-i64:64"\n' + shader.text
    trace = load(saved(tmp_path / "a.ll", text))
    assert (trace.steps[0].rule, places(trace), trace.text(0)) == (
        "optimize",
        {"Used": "0:0"},
        text,
    )
    for kept in ("float 0x4011333340000000", "@llvm.spv.resource.getpointer(", '"e-ve-i64:64"'):
        assert kept in trace.text(1)
    assert 'c"Used' in text.split("\n")[trace.layout()[0].line - 1]


def compiled(path, **options):
    return open_names([str(path)], Options(CLANG, **options))[0]


def test_without_clang_the_outline_reads_it_and_one_line_says_why(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("BINDSCOPE_CLANG", raising=False)
    status, out, err = run("layout", SHADERS[0])
    assert (status, "outline · LLVM rules" in out) == (0, True)
    assert err.endswith("read as an outline, since there is no clang on PATH\n")
    status, _, err = run("layout", SHADERS[0], "--clang", "nowhere")
    assert (status, "install clang 22 or later" in err) == (2, True)


@pytest.mark.parametrize("triple", ["spirv", "dxil"])
@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_ordinary_shaders_compile_and_point_at_their_declarations(clang, path, triple):
    trace = compiled(path, triple=triple)
    assert trace.layout()
    assert trace.program.warnings == ""
    for resource in trace.layout():
        assert (resource.counter_of or resource.name) in path.read_text().split("\n")[
            resource.line - 1
        ]


@pytest.mark.parametrize(
    "name", [name for name in SAMPLES if "DescriptorHeap[" not in sample(name)[0].program.hlsl.text]
)
def test_each_sample_is_what_its_hlsl_compiles_to(clang, tmp_path, name):
    for trace in sample(name):
        real = compiled(
            saved(tmp_path / "a.hlsl", trace.program.hlsl.text),
            triple=trace.code.shader.triple.text,
        )
        assert diff(trace, real) == []


@pytest.mark.parametrize("name", ["counters", "arrays", "heap-counters", "duplicate-name"])
def test_our_variables_equal_clangs(clang, name):
    assert crosscheck(sample(name)[0])[-1][:2] == ("variables", Verdict.AGREES)


def test_clangs_binary_and_unoptimized_ir_give_the_same_layout(clang, tmp_path):
    (trace,) = sample("counters")
    prelude = Path(clang_module.__file__).with_name("prelude.hlsl")
    command = [
        clang.path,
        "-cc1",
        "-x",
        "hlsl",
        "-include",
        prelude,
        "-hlsl-entry",
        "main",
        "-triple",
        trace.code.shader.triple.text,
    ]
    for flags in (["-O3", "-emit-obj"], ["-O0", "-emit-llvm"]):
        subprocess.run(
            [*command, *flags, "-o", tmp_path / "out", "-"],
            input=trace.program.hlsl.text.encode(),
            check=True,
        )
        assert diff(trace, load(tmp_path / "out")) == []


def test_dxc_flags(clang, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my includes").mkdir()
    saved(Path("my includes/a.h"), "RWBuffer<float> Out[N];\n")
    saved(
        Path("-x.HLSL"), '\ufeff#include "a.h"\r\nfloat4 shade() : SV_Target { return Out[1][0]; }'
    )
    trace = compiled(
        "-x.HLSL",
        profile="ps_6_2",
        entry="shade",
        defines=["N=3"],
        includes=["my includes"],
        triple="dxil",
    )
    assert (places(trace), trace.code.shader.triple.text[-20:]) == (
        {"Out": "u0-u2"},
        "shadermodel6.2-pixel",
    )


@pytest.mark.parametrize("command", ["legalize", "export"])
@pytest.mark.parametrize("folder", ["plain", 'é "odd\\'])
def test_no_output_replaces_an_included_header(clang, run, tmp_path, command, folder):
    (tmp_path / folder).mkdir()
    code = "RWBuffer<float> B;\n"
    inner = tmp_path / folder / "inner.h"
    saved(inner, code)
    saved(tmp_path / "outer.h", '#include "inner.h"\n')
    shader = saved(
        tmp_path / "a.hlsl", '#include "outer.h"\n[numthreads(1,1,1)] void main() { B[0] = 1; }'
    )
    status, _, errors = run(command, shader, "-I", inner.parent, "-o", inner)
    assert (status, inner.read_text()) == (2, code)
    assert "this is an input" in errors
    assert run(command, shader, "-I", inner.parent, "-o", tmp_path / "out")[0] == 0


def test_clangs_errors_are_passed_on_whole(clang, run, tmp_path):
    path = saved(tmp_path / "a.hlsl", "[numthreads(1,1,1)]\nvoid main() { one; two; }\n")
    status, _, err = run("layout", path, "--clang", clang.path)
    assert (status, err.startswith(f"{path}:2:15: error")) == (2, True)
    assert "undeclared identifier 'two'" in err


@pytest.mark.parametrize("name", ["type-collision", "shared-descriptor"])
def test_the_fix_works_when_pasted_into_the_hlsl(clang, tmp_path, name):
    lines = sample(name)[0].program.hlsl.text.split("\n")
    (finding,) = check(load(saved(tmp_path / "a.hlsl", "\n".join(lines))))
    for resource, attribute in re.findall(r"declare (\w+) with (.*)", finding.fix):
        line = next(at.line for at in finding.locations if at.label.startswith(resource))
        lines[line - 1] = f"{attribute} {lines[line - 1]}"
    assert check(load(saved(tmp_path / "a.hlsl", "\n".join(lines)))) == []


def test_findings_point_into_includes_and_fixes_avoid_what_is_declared(clang, tmp_path):
    saved(
        tmp_path / "r.h",
        "// RWBuffer<float> Y;\nRWBuffer<float> X : register(u0),\n  Y : register(u0);\n",
    )
    code = '\n#include "r.h"\n[[vk::binding(1)]] Buffer<float4>\n Unused;\n[numthreads(1,1,1)] void main() { X[0] = Y[0]; }'
    trace = load(saved(tmp_path / "a.hlsl", code))
    (finding,) = check(trace)
    declared = [(Path(at.file).name, at.line) for at in finding.locations[:2]]
    assert declared == [("r.h", 2), ("r.h", 3)]
    assert {(Path(at.file).name, at.line) for at in finding.locations[2:]} == {("a.hlsl", 5)}
    assert ([r.line for r in trace.layout()], finding.fix) == (
        [2, 2, 4],
        "declare Y : register(u2, space0)",
    )


def test_each_side_of_a_diff_takes_its_own_entry_point(clang, run, tmp_path):
    old = saved(
        tmp_path / "a.hlsl", "RWBuffer<float> A; [numthreads(1,1,1)] void P() { A[0] = 1; }"
    )
    new = saved(
        tmp_path / "b.hlsl", "RWBuffer<float> B; [numthreads(1,1,1)] void Q() { B[0] = 1; }"
    )
    changes = json.loads(run("diff", old, new, "-E", "P", "-E", "Q", "--json")[1])["changes"]
    assert {(c["name"], c["change"]) for c in changes} == {("A", "removed"), ("B", "added")}
    status, _, errors = run("diff", old, new, "-E", "P", "-E", "Q", "-E", "R")
    assert (status, "once for every module" in errors) == (2, True)


def test_several_entry_points_of_one_file_are_a_pipeline(clang, run, tmp_path):
    code = """StructuredBuffer<float4> A : register(t0); Buffer<float4> B : register(t0);
        float4 VSMain(float4 p : POSITION) : SV_Position { return A[0]; }
        float4 PSMain(float4 c : COLOR) : SV_Target { return B[0]; }"""
    status, out, _ = run("check", saved(tmp_path / "a.hlsl", code), "-E", "VSMain", "-E", "PSMain")
    assert (status, re.findall(r"error\[(.*?)\]", out)) == (1, ["stage-collision"])
    assert "there is no entry point 'main'" in run("check", tmp_path / "a.hlsl")[2]
    headings = re.findall(
        r"a.hlsl \((\w+)\)", run("layout", tmp_path / "a.hlsl", "-E", "VSMain", "-E", "PSMain")[1]
    )
    assert headings == ["VSMain", "PSMain"]


def test_an_unmarked_index_is_shown_in_the_hlsl(clang, tmp_path):
    (finding,) = check(
        load(saved(tmp_path / "a.hlsl", sample("missing-nonuniform")[0].program.hlsl.text))
    )
    indexed, origin = finding.locations
    assert (indexed.line, origin.line) == (9, 7)


def test_a_module_with_a_resource_dropped_still_compiles(clang):
    (trace,) = sample("explicit")
    for resource in trace.layout():
        assert crosscheck(what_if(trace, [Drop(resource.id)]))[-1][:2] == (
            "variables",
            Verdict.AGREES,
        )
