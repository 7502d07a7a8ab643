"""samples/declarations.json spares each start the parsing of a sample's HLSL, and must match it."""

import json
import os

import pytest
from hlsl import options

from bindscope import legalize, samples
from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.hlsl.outline import Outline

from modules import SAMPLES, sample


def declarations(module):
    triple = legalize(module.ir).code.shader.triple.text
    outline = Outline(InputFile(module.name, module.hlsl.encode()), options(f"--triple {triple}"))
    for variable in outline.hlsl().variables:
        written = {
            key: value
            for key, value in variable.annotations._asdict().items()
            if value or value == 0 and value is not False
        }
        yield [variable.name, variable.type, variable.span.line, written]


def test_the_index_of_declarations_is_what_the_outline_reads(request):
    """After changing a sample, run with UPDATE_SNAPSHOTS=1."""
    modules = [module for name in samples.catalog() for module in samples.modules(name)]
    found = {module.name: list(declarations(module)) for module in modules if module.ir}
    path = request.config.rootpath / "samples" / "declarations.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        entries = (
            f'"{name}": [\n  ' + ",\n  ".join(map(json.dumps, rows)) + "]"
            for name, rows in found.items()
        )
        path.write_text("{" + ",\n".join(entries) + "}\n")
    assert json.loads(path.read_text()) == found


@pytest.mark.parametrize("name", SAMPLES)
def test_each_handle_in_a_samples_hlsl_is_linked_to_a_call_of_its_own(name):
    for trace in sample(name):
        in_source, in_ir = trace.program.read_source_dataflow(), trace.graph
        for handle in in_source.handles:
            call = in_ir.node(handle.statement)
            assert (call.op, call.resource) == (handle.op, handle.resource)
            if trace.resources[handle.resource].heap and handle.name:
                assert call.name == handle.name
