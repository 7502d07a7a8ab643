"""Our layouts and our findings agree with Khronos' validation layer on a software device."""

import json
import os
import random
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hlsl import random_shader

from bindscope import load
from bindscope.compiler.formats.application import application_document, layout_in_c
from bindscope.compiler.merge import merged_application
from bindscope.compiler.pipeline import Pipeline

SEEDS = range(int(os.environ.get("BINDSCOPE_SEEDS", "3")))
PUSH = (
    "struct Draw { float4 a; float b; }; [[vk::push_constant]] Draw draw; Buffer<float> Many[2];\n"
)
FLAGS = "-T cs_6_0 -spirv -fvk-t-shift 1 all -fvk-s-shift 2 all -fvk-u-shift 3 all"


def judge(folder, layout):
    """Return the layer's objections to a pipeline, or `created` if the layer has none."""
    (folder / "layout.c").write_text(layout_in_c(layout))
    harness, program = Path(__file__).with_name("pipeline.c"), folder / "pipeline"
    subprocess.run(["cc", "-I", folder, harness, "-o", program, "-lvulkan"], check=True)
    return subprocess.check_output([program, folder / "a.spv"], text=True).split()


def planted(layout, chance):
    """Yield one faulty layout for each kind of mismatch."""
    slots, at = layout.slots, chance.randrange(len(layout.slots))
    array = next(n for n, slot in enumerate(slots) if slot.length > 1)
    (push,) = layout.push_ranges

    def with_slot(n, **changes):
        return replace(layout, slots=[*slots[:n], slots[n]._replace(**changes), *slots[n + 1 :]])

    yield replace(layout, slots=[*slots[:at], *slots[at + 1 :]])
    yield with_slot(at, kind="STORAGE_IMAGE")
    yield with_slot(at, stages=frozenset({"pixel"}))
    yield with_slot(array, length=1)
    yield replace(layout, push_ranges=[])
    yield replace(layout, push_ranges=[push._replace(stages=frozenset({"pixel"}))])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_layer_is_silent_on_our_layout_and_objects_where_we_do(
    dxc, vulkan, run, tmp_path, seed
):
    source = PUSH + random_shader(seed)[0].replace("= tid.z", "= draw.b + Many[1][0]")
    (tmp_path / "a.hlsl").write_text(source)
    subprocess.run(
        [dxc, *FLAGS.split(), tmp_path / "a.hlsl", "-Fo", tmp_path / "a.spv"], check=True
    )
    layout = merged_application(Pipeline([load(tmp_path / "a.spv")]))

    def ours(layout):
        (tmp_path / "layout.json").write_text(json.dumps(application_document(layout)))
        return run("check", tmp_path / "a.spv", "--layout", tmp_path / "layout.json")[:2]

    assert (judge(tmp_path, layout), ours(layout)[0]) == (["created"], 0)
    for wrong in planted(layout, random.Random(seed)):
        objections, (status, report) = judge(tmp_path, wrong), ours(wrong)
        assert (status, objections[0] in report) == (1, True), objections


@pytest.mark.parametrize("name", ["heap-overlap", "sets", "stage-alias"])
def test_the_c_of_heaps_and_pipelines_compiles_without_a_warning(vulkan, run, tmp_path, name):
    assert run("emit", f"sample:{name}", "--format", "c", "-o", tmp_path / "a.c")[0] == 0
    command = ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", tmp_path / "a.c"]
    assert subprocess.run(command, check=False).returncode == 0
