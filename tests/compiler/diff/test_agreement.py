"""Comparing the two compilers, and the advice that makes them agree."""

import json
import re

import pytest
from hlsl import outline, places, random_shader

from bindscope import diff
from bindscope.compiler.diff.agreement import annotations_to_agree


def followed(advice, source):
    """Return the source and dxc's flags after the advice has been taken."""
    flags = []
    for line in advice:
        if match := re.match(r"declare (\w+) with (\[\[vk::(\w+).*?\]\])", line):
            name, attribute, kind = match.groups()
            old = re.search(rf"(?m)^.*(?:> |Buffer |State |cbuffer ){name}\b.*$", source)[0]
            source = source.replace(
                old, attribute + " " + re.sub(rf"\[\[vk::{kind}.*?\]\]", "", old)
            )
        else:
            flags.append(re.match(r"pass (.*?);", line)[1])
    return source, " ".join(flags)


@pytest.mark.parametrize("seed", range(40))
def test_the_advice_makes_the_compilers_agree(seed):
    source, _ = random_shader(seed)
    shifts = "-spirv -fvk-t-shift 1 0 -fvk-u-shift 2 all"
    advice = annotations_to_agree(outline(source, shifts), outline(source, "--compiler clang"))
    source, flags = followed(advice, source)
    assert places(outline(source, f"{shifts} {flags}")) == places(outline(source))


def test_diff_gives_the_cause_and_the_annotations(run):
    sides = ("sample:dxc-to-clang",) * 2
    status, out, _ = run("diff", *sides, "--compiler", "dxc", "--compiler", "clang", "--json")
    reasons = {change["name"]: change["reason"] for change in json.loads(out)["changes"]}
    assert (status, "Spare" in reasons) == (1, False)
    assert reasons["Visible"].endswith("only DXC puts $Globals and the unused Spare below it")
    assert "declare Visible with [[vk::binding(3, 0)]]" in json.loads(out)["to_agree"]


def test_two_outlines_differ_in_their_declared_types():
    source = "struct A { float x; }; struct B { float x; }; RWStructuredBuffer<%s> O; void main() { O[0].x = 1; }"
    assert [change.change for change in diff(outline(source % "A"), outline(source % "B"))] == [
        "retyped"
    ]
