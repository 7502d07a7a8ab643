"""Our root signatures, and our reading of containers, agree with a real dxc."""

import os
import random
import re
import subprocess

import pytest
from hlsl import random_shader

from bindscope import check, diff, load

SEEDS = range(int(os.environ.get("BINDSCOPE_SEEDS", "10")))
FLAGS = ("--compiler", "dxc", "-T", "cs_6_0")


def mutated(macro, chance):
    ranges = re.findall(r"(?:CBV|SRV|UAV|Sampler)\([^)]*\)", macro)
    one = chance.choice(ranges)
    register = re.search(r"\(([btus])(\d+)", one)
    moved = one.replace(register[0], f"({register[1]}{int(register[2]) + 1}")
    changes = (
        (one, moved),
        (one, one.replace(")", ", flags = DATA_STATIC | DESCRIPTORS_VOLATILE)")),
        (
            one,
            re.sub(r", numDescriptors = \d+", "", one).replace(
                ")", f", numDescriptors = {chance.choice(['0', '2', '9', 'unbounded'])})"
            ),
        ),
        (one, f"{one}, {moved}"),
        (one, f"{one}, {chance.choice(ranges)}"),
        ("DescriptorTable(", "DescriptorTable(visibility = SHADER_VISIBILITY_PIXEL, "),
        (
            "RootFlags(0)",
            "RootFlags(0), "
            + re.sub(r", numDescriptors = \d+", "", one).replace("Sampler", "StaticSampler"),
        ),
    )
    yield from (macro.replace(old, new, 1) for old, new in chance.sample(changes, 4))
    # One range becomes a root descriptor or a static sampler.
    root = re.sub(r", numDescriptors = \d+", "", one).replace("Sampler", "StaticSampler")
    spare = f"{one[: register.end(1)]}0, space = 77)"
    yield macro.replace(one, spare).replace("RootFlags(0)", f"RootFlags(0), {root}")


def signed(source, macro):
    return macro + source.replace("[numthreads", "[RootSignature(ROOT_SIGNATURE)]\n[numthreads")


def dxc_accepts(dxc, path, *flags):
    command = [dxc, "-T", "cs_6_0", path, "-Fo", path.with_suffix(".dxil"), *flags]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_dxc_accepts_what_we_emit_and_agrees_on_mutants(dxc, run, tmp_path, seed):
    path, source = tmp_path / "a.hlsl", random_shader(seed)[0]
    path.write_text(source)
    status, macro, _ = run("emit", path, *FLAGS, "--format", "root-signature")
    path.write_text(signed(source, macro))
    assert (status, dxc_accepts(dxc, path), run("check", path, *FLAGS)[0]) == (0, True, 0)
    verdicts = []
    for mutant in mutated(macro, random.Random(seed)):
        path.write_text(signed(source, mutant))
        verdicts.append(dxc_accepts(dxc, path))
        assert run("check", path, *FLAGS)[0] == (0 if verdicts[-1] else 1), mutant
    assert not all(verdicts)


@pytest.mark.parametrize("version", ["rootsig_1_0", "rootsig_1_1"])
def test_a_container_has_the_layout_and_the_faults_of_its_source(
    dxc, run, tmp_path, request, version
):
    source = request.config.rootpath / "samples" / "application" / "not-in-root-signature.hlsl"
    binary = tmp_path / "a.dxil"
    flags = ["-T", "ps_6_0", "-Vd", "-force-rootsig-ver", version]
    subprocess.run([dxc, *flags, source, "-Fo", binary], check=True, capture_output=True)
    assert run("diff", source, binary, "--compiler", "dxc")[0] == 0
    assert [finding.summary for finding in check(load(binary))] == [
        "t3 is not in the root signature"
    ]
    assert run("check", source, "--compiler", "dxc", "--layout", binary)[0] == 1


def test_a_library_has_its_names_and_its_entry_points(dxc, tmp_path):
    (tmp_path / "a.hlsl").write_text(
        """RWBuffer<float> A : register(u1), B[] : register(u0, space2);
        [shader("raygeneration")] void First() { A[0] = 1; }
        [shader("raygeneration")] void Second() { B[3][0] = 1; }"""
    )
    subprocess.run(
        [dxc, "-T", "lib_6_3", tmp_path / "a.hlsl", "-Fo", tmp_path / "a.dxil"], check=True
    )
    trace = load(tmp_path / "a.dxil")
    assert [(resource.name, resource.where) for resource in trace.layout()] == [
        ("A", "u1"),
        ("B", "u0+ space2"),
    ]
    assert sorted((entry.name, len(entry.resources)) for entry in trace.program.entries) == [
        ("First", 1),
        ("Second", 1),
    ]
    assert diff(trace, trace) == []
