"""The verdicts of LLVM, clang and the user's own llc on our results."""

import json
import shutil
import sys

import pytest

from bindscope import legalize
from bindscope.compiler.model.place import Binding
from bindscope.compiler.verify.crosscheck import crosscheck, summary

from modules import DXIL, SRV, UAV, Shader, sample


def verdicts(trace):
    return {part.name: part.verdict for part in crosscheck(trace, may_run_compiler=False)}


def test_heaps_and_directx_are_never_called_confirmed():
    valid = {"module": "agrees", "legalized": "agrees"}
    assert verdicts(sample("counters")[0]) == valid | {"numbers": "agrees"}
    assert verdicts(sample("heap-counters")[0]) == valid | {
        "numbers": "agrees",
        "heap": "not checked",
    }
    assert verdicts(sample("dx-heaps")[0]) == valid | {"DirectX": "not checked"}


def test_a_wrong_number_is_located():
    (trace,) = sample("implicit-gaps")
    id = next(r.id for r in trace.layout() if r.name == "Frame")
    placements = trace.layouts.placements
    placements[id] = placements[id]._replace(place=Binding(0, 9))
    parts = crosscheck(trace, may_run_compiler=False)
    assert summary(parts) == ("disagrees", "LLVM disagrees")
    assert (
        parts[-1].detail == f"Frame (line {trace.resources[id].line}) is 0:9 here and 0:4 in LLVM"
    )


def test_invalid_and_unreadable_modules():
    shader = Shader()
    shader.line("%a = add i32 %b, 1\n  %b = add i32 %a, 1")
    assert verdicts(legalize(shader.text)) == {"module": "disagrees"}
    assert verdicts(legalize(shader.text.replace("add", "newop"))) == {"module": "not checked"}


def test_llvm_aborts_on_an_order_conflict_as_we_say():
    shader = Shader()
    shader.implicit("A", 0, 0)
    shader.implicit("B", 0, 1)
    assert verdicts(legalize(shader.text))["numbers"] == "agrees"


def test_huge_numbers_are_not_given_to_llvm():
    shader = Shader()
    shader.explicit("A", -1, -1)
    trace = legalize(shader.text)
    assert (trace.layout()[0].where, verdicts(trace)["numbers"]) == (
        "4294967295:4294967295",
        "not checked",
    )


def test_a_misread_of_ours_is_caught(monkeypatch):
    shader = Shader()
    shader.line("/*")
    shader.explicit("Old", 0, 0)
    shader.line("*/")
    shader.write(shader.implicit("New", 0))
    assert set(verdicts(legalize(shader.text)).values()) == {"agrees"}
    misread = legalize(shader.text.replace("/*", "  ").replace("*/", "  "))
    monkeypatch.setattr(misread.code.shader.module, "text", shader.text)
    part = crosscheck(misread, may_run_compiler=False)[-1]
    assert (part.name, part.verdict) == ("calls", "disagrees")
    assert (
        "name Old), LLVM reads a used STORAGE_BUFFER from handlefromimplicitbinding" in part.detail
    )


def llc_part(run, path, llc):
    status, out, _ = run("verify", path, "--llc", llc, "--clang", "none", "--json")
    (part,) = (part for part in json.loads(out)["modules"][0]["parts"] if part["name"] == "llc")
    return status, part["verdict"], part["detail"]


def stand_in_for_llc(folder, listing):
    path = folder / "llc"
    path.write_text(f"#!{sys.executable}\nimport sys\nsys.stdin.read()\nprint({listing!r})\n")
    path.chmod(0o755)
    return path


def test_the_users_llc_numbers_the_module_as_it_was_read(run, tmp_path, opt):
    shader = Shader()
    shader.write(shader.explicit("A", 0, 0))
    shader.write(shader.implicit("B", 0))
    path = tmp_path / "a.ll"
    path.write_text(shader.text)
    same = "llc compiles the module to the same 2 variables"
    assert llc_part(run, path, shutil.which("llc-22")) == (0, "agrees", same)
    assert llc_part(run, path, tmp_path / "none")[:2] == (0, "not checked")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for llc is a script")
@pytest.mark.parametrize(
    ("register", "expected"),
    [
        ("t0", (0, "agrees", "llc compiles the module to the same 2 register ranges")),
        ("t1", (1, "disagrees", "only here: t0; only in llc: t1")),
    ],
)
def test_the_users_llc_is_compared_by_its_table_of_registers(run, tmp_path, register, expected):
    shader = Shader(DXIL)
    shader.write(shader.explicit("A", 2, 5, UAV))
    shader.write(shader.implicit("B", 0, type=SRV))
    path = tmp_path / "a.ll"
    path.write_text(shader.text)
    listing = f"; Resource Bindings:\n; B texture struct r/o T0 {register} 1\n; A UAV f32 buf U0 u5,space2 1"
    assert llc_part(run, path, stand_in_for_llc(tmp_path, listing)) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for llc is a script")
def test_a_variable_with_another_name_on_the_same_binding_is_a_disagreement(run, tmp_path):
    shader = Shader()
    shader.write(shader.explicit("A", 2, 5))
    path = tmp_path / "a.ll"
    path.write_text(shader.text)
    listing = """
        OpName %3 "B"
        OpDecorate %3 DescriptorSet 2
        OpDecorate %3 Binding 5
        %1 = OpTypeStruct
        %2 = OpTypePointer StorageBuffer %1
        %3 = OpVariable %2 StorageBuffer"""
    assert llc_part(run, path, stand_in_for_llc(tmp_path, listing)) == (
        1,
        "disagrees",
        "only here: A at 2:5; only in llc: B at 2:5",
    )
