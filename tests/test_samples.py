"""samples/declarations.json spares each start the parsing of a sample's HLSL, and must match it."""

import json
import os

from hlsl import options

from bindscope import legalize, samples
from bindscope.compiler.readers.file import InputFile
from bindscope.compiler.readers.hlsl.following.graph import Op
from bindscope.compiler.readers.hlsl.outline import Outline


def declarations(module):
    triple = legalize(module.ir).code.shader.triple.text
    outline = Outline(InputFile(module.name, module.hlsl.encode()), options(f"--triple {triple}"))
    for own in outline.hlsl().variables:
        written = {
            key: value
            for key, value in own.annotations._asdict().items()
            if value or value == 0 and value is not False
        }
        yield [own.name, own.type, own.span.line, written]
    # A sample names each value from a heap as its HLSL names the variable.
    for node in (node for entry in outline.entries for node in entry.graph.nodes):
        if node.op == Op.HEAP:
            yield [node.name, str(node.type), outline.source.unit.tokens.span(node.at).line, {}]


def test_the_index_of_declarations_is_what_the_outline_reads(request):
    """After changing a sample, run with UPDATE_SNAPSHOTS=1."""
    modules = [own for name in samples.catalog() for own in samples.modules(name) if own.ir]
    found = {own.name: list(declarations(own)) for own in modules}
    path = request.config.rootpath / "samples" / "declarations.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        entries = (
            f'"{name}": [\n  ' + ",\n  ".join(map(json.dumps, rows)) + "]"
            for name, rows in found.items()
        )
        path.write_text("{" + ",\n".join(entries) + "}\n")
    assert json.loads(path.read_text()) == found
