"""Tests how the screen shows a SPIR-V binary: its graph, heaps, push constants and reasons."""

from screen import LARGE, opened

PIXEL = """layout(binding=0) uniform sampler2D sheets[4]; layout(location=0) flat in int sheet;
    layout(push_constant) uniform Draw { vec4 tint; } draw; layout(location=0) out vec4 o;
    void main() { o = texture(sheets[sheet], vec2(0)) * draw.tint; }"""
HEAP = """#extension GL_EXT_descriptor_heap : require
    layout(descriptor_heap) buffer Out { uint total; } outs[];
    layout(push_constant) uniform P { uint slot; } pc;
    void main() { outs[2].total = 1; outs[pc.slot].total = 2; }"""


async def test_a_binary_has_a_graph_and_reasons(glsl):
    async with opened(glsl("frag", PIXEL).file, size=LARGE) as user:
        assert "Push constants draw 16 bytes" in user.pane("sets")
        await user.click("sheets", "sets")
        assert "Why this type? It is an OpTypeSampledImage" in user.pane("why")
        assert "What is done with it? sample texture(sheets[sheet]" in user.pane("why")
        await user.press("4")
        assert "texture(sheets[sheet], " in user.pane("graph")


async def test_a_binarys_heap_is_drawn(glsl):
    async with opened(glsl("comp", HEAP, "--target-env", "vulkan1.3").file, size=LARGE) as user:
        assert "ResourceDescriptorHeap needs no binding" in user.pane("sets")
        await user.press("3")
        assert "■ 2 constant write ■ pc.slot marked write" in user.pane("heap")


def test_the_graph_command_takes_a_binary(run, glsl):
    file = glsl("comp", HEAP, "--target-env", "vulkan1.3").file
    status, out, _ = run("graph", file)
    assert (status, "[2]" in out, ".total = 1" in out) == (0, True, True)
    assert run("legalize", file)[0] == 2


async def test_the_status_speaks_of_llvm_only_if_llvm_is_asked(glsl):
    async with opened(glsl("frag", PIXEL).file, size=LARGE) as user:
        assert "LLVM" not in user.text
        await user.press("v")
        assert "a binary has its numbers already" in user.text
        assert "LLVM" not in user.text
    async with opened("sample:counters", size=LARGE) as user:
        assert "asking LLVM…" in user.text
