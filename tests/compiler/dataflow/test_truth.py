"""What the graph says of a shader is what its source says, and what its binary does."""

from pathlib import Path

import pytest
from dxc_answers import compile_all
from hlsl import outline
from random_shaders import ARRAYS, random_shader

from bindscope import check, load

from modules import sample

SHADERS = sorted((Path(__file__).parents[2] / "shaders").glob("*.hlsl"))


def text_at(trace, span):
    """Cut a span out of its file by its lines and columns alone."""
    lines = trace.program.sources[span.file].split("\n")[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column - 1]
    lines[0] = lines[0][span.column - 1 :]
    return " ".join(" ".join(lines).split())


@pytest.fixture(params=[*range(20), *SHADERS, "engine"], ids=lambda case: Path(str(case)).name)
def trace(request):
    if request.param == "engine":
        return sample("engine")[0]
    if isinstance(request.param, Path):
        return outline(request.param.read_text(), "--compiler dxc -T lib_6_6")
    return outline(random_shader(request.param), "-spirv")


def test_each_quote_is_the_text_at_its_span(trace):
    quoted = [node for node in trace.graph.nodes if node.quote]
    assert quoted
    for node in quoted:
        assert " ".join(node.quote.split()) == text_at(trace, node.span)


def test_each_index_begins_with_the_text_at_its_span(trace):
    """A wrapper may add a member to what the caller wrote, and a mark or a cast is left out."""
    for lookup in trace.shown_lookups:
        written = text_at(trace, lookup.span)
        assert lookup.index.startswith(written) or lookup.index in written


def test_a_finding_quotes_the_index_that_it_underlines(trace):
    for finding in check(trace):
        if finding.code == "missing-nonuniform":
            assert finding.summary.startswith(text_at(trace, finding.locations[0].span))


def unmarked_arrays(trace):
    findings = (finding for finding in check(trace) if finding.code == "missing-nonuniform")
    return {name for finding in findings for name in finding.resources}


def test_the_source_and_its_binary_have_the_same_unmarked_indices(dxc, tmp_path):
    flags, seeds, warnings = "-spirv -T cs_6_0 -fspv-target-env=vulkan1.2", range(24), 0
    for seed in seeds:
        (tmp_path / f"{seed}.hlsl").write_text(random_shader(seed))
    compile_all(dxc, [[*flags.split(), str(tmp_path / f"{seed}.hlsl")] for seed in seeds], tmp_path)
    for seed in seeds:
        in_source = unmarked_arrays(outline(random_shader(seed), flags))
        assert in_source == unmarked_arrays(load(tmp_path / f"{seed}.bin")), random_shader(seed)
        warnings += len(in_source)
    assert 0.1 < warnings / (ARRAYS * len(seeds)) < 0.9, "the shaders try both verdicts"
