"""Binding legalization for Vulkan, rule by rule."""

import pytest

from bindscope import check, legalize
from bindscope.compiler.ir.analysis.handle_types import handle_type
from bindscope.compiler.ir.types import first_type, mangle
from bindscope.compiler.model.resource_type import IMAGE_FORMATS

from modules import COUNTER, RO, RW, SAMPLER, TEXELS, Shader, places, sample


def test_implicit_resources_take_the_lowest_free_slots_in_unsigned_order():
    shader = Shader()
    shader.implicit("Last", -1)
    shader.implicit("Second", 7, range=4)
    shader.explicit("Pinned", 0, 1, range=100)
    shader.implicit("First", 2)
    shader.implicit("Elsewhere", 3, set=4)
    shader.implicit("Twin", 7, type=TEXELS)
    trace = legalize(shader.text)
    assert places(trace) == {
        "First": "0:0",
        "Pinned": "0:1",
        "Second": "0:2",
        "Twin": "0:2",
        "Last": "0:3",
        "Elsewhere": "4:0",
    }
    assert places(trace, 0)["First"] == "unbound"
    step = next(step for step in trace.steps if step.title == "Second → 0:2")
    assert [(slot["binding"], slot["holder"]) for slot in step.evidence["taken"]] == [
        (0, "First"),
        (1, "Pinned"),
    ]
    assert "0:0 is held by First and 0:1 by Pinned, so the lowest free slot is 0:2." in step.reason


def test_uncalled_functions_reserve_and_unreachable_blocks_do_not():
    shader = Shader()
    shader.implicit("A", 0)
    shader.line("ret void\ndead:")
    shader.explicit("Unreachable", 0, 1)
    shader.function("uncalled", entry=False).explicit("Uncalled", 0, 0)
    assert places(legalize(shader.text)) == {"Uncalled": "0:0", "A": "0:1"}


def test_one_order_id_in_two_sets_ends_the_trace_and_keeps_its_steps():
    shader = Shader()
    shader.implicit("A", 0)
    shader.implicit("B", 1)
    shader.implicit("C", 1, set=1)
    trace = legalize(shader.text)
    assert (
        trace.error
        == "Implicit binding calls with the same order ID must have the same descriptor set"
    )
    assert [step.rule for step in trace.steps] == ["implicit", "order-id-conflict"]
    assert places(trace) == {"A": "0:0", "B": "unbound", "C": "unbound"}


@pytest.mark.parametrize(
    ("intrinsic", "operands", "name", "count"),
    [
        ("handlefrombinding", "i32 3, i32 0, i32 -1, i32 0, i1 false", None, 0),
        ("handlefrombinding", "i32 3, i32 0, i32 0, i32 0, i1 true, ptr @s0", "A", 0),
        (
            "handlefrombinding",
            "i32 noundef 3, i32 0, i32 4294967297, i32 0, ptr nonnull @s0",
            "A",
            1,
        ),
        ("handlefromimplicitbinding", "i32 9, i32 3, i32 2, i32 0, i1 false, ptr @s0", "A", 2),
    ],
)
def test_every_signature_since_llvm_20(intrinsic, operands, name, count):
    shader = Shader()
    shader.name("A")
    shader.call(RW, intrinsic, operands)
    for text in (shader.text, legalize(shader.text).text()):
        assert [(r.name, r.where, r.count) for r in legalize(text).layout()] == [
            (name, "3:0", count)
        ]


CLANG_23 = '!llvm.ident = !{!0}\n!0 = !{!"clang version 23.1.3"}'
HEAP_NAME = '@ResourceDescriptorHeap.str = constant [2 x i8] c"x\\00"'


@pytest.mark.parametrize(
    ("main_set", "after", "option", "place", "guessed"),
    [
        (7, CLANG_23, "set-binding", "5:7", False),
        (5, "", "binding-set", "7:5", False),
        (7, f"{CLANG_23}\n{HEAP_NAME}", None, "5:7", False),
        (5, CLANG_23, None, "7:5", False),
        (7, "", None, "7:5", False),
        (5, "", None, "5:7", False),
        (0, "", None, "5:7", True),
    ],
)
def test_counter_operand_order(main_set, after, option, place, guessed):
    shader = Shader()
    shader.counter(shader.explicit("Q", main_set, 0), "binding", 5, 7)
    shader.after.append(after)
    trace = legalize(shader.text, counter_order=option)
    assert places(trace)["Q.counter"] == place
    assert ("counter-order" in [finding.code for finding in check(trace)]) == guessed


@pytest.mark.parametrize(
    ("after", "operands"), [(CLANG_23, "i32 1, i32 3)"), ("", "i32 3, i32 1)")]
)
def test_new_counters_are_written_in_the_modules_order(after, operands):
    shader = Shader()
    main = shader.explicit("Q", 3, 0)
    shader.counter(main, "implicitbinding", 0, 3)
    shader.after.append(after)
    assert f"{main}, {operands}" in legalize(shader.text).text()


def heap_names(shader):
    return {
        r.type.ir: (r.name, r.where) for r in legalize(shader.text).layout() if r.origin == "heap"
    }


def mangled_heap_call(shader, type, suffix=None):
    callee = f"handlefromheap.{suffix or mangle(first_type(type))}"
    return shader.call(type, callee, 0), f"declare {type} @llvm.spv.resource.{callee}(i32)"


def test_the_three_heaps_follow_all_else_and_undeclared_types_sort_by_name():
    shader = Shader()
    shader.explicit("Used", 0, 0)
    buffer = mangled_heap_call(shader, RW)[0]
    mangled_heap_call(shader, TEXELS)
    mangled_heap_call(shader, SAMPLER)
    shader.counter(buffer, "heap")
    assert heap_names(shader) == {
        TEXELS: ("ResourceDescriptorHeap", "0:1"),
        RW: ("ResourceDescriptorHeap.1", "0:1"),
        SAMPLER: ("SamplerDescriptorHeap", "0:2"),
        COUNTER: ("ResourceDescriptorHeap.1.counter", "0:3"),
    }


def test_heap_types_are_named_in_the_order_of_their_declarations():
    shader = Shader()
    shader.after.append(mangled_heap_call(shader, RO, "wrong")[1])
    mangled_heap_call(shader, TEXELS)
    shader.after.append(mangled_heap_call(shader, RW)[1])
    names = heap_names(shader)
    assert [names[type][0][-2:] for type in (RW, TEXELS, RO)] == ["ap", ".1", ".2"]


def test_under_one_written_name_the_latest_call_comes_first():
    shader = Shader()
    for type in (RW, RO, TEXELS, RW):
        shader.heap(0, type)
    names = heap_names(shader)
    assert [names[type][0][-2:] for type in (RW, TEXELS, RO)] == ["ap", ".1", ".2"]


def test_heap_names_avoid_the_modules_globals_and_strings():
    shader = Shader()
    shader.name("ResourceDescriptorHeap")
    shader.after.append("declare void @ResourceDescriptorHeap.1.str()")
    shader.heap(0)
    assert (
        '@ResourceDescriptorHeap.2.str = private unnamed_addr constant [25 x i8] c"ResourceDescriptorHeap.2\\00", align 1\n'
        in legalize(shader.text).text()
    )


def test_only_used_heap_declarations_go():
    shader = Shader()
    used = mangled_heap_call(shader, RW)[1]
    unused = f"declare {SAMPLER} @llvm.spv.resource.handlefromheap.tspirv.Samplert(i32)"
    shader.after += [used, unused]
    trace = legalize(shader.text)
    assert used not in trace.text()
    assert unused in trace.text()
    assert places(trace) == {"ResourceDescriptorHeap": "0:0"}


def test_the_rewrite_keeps_name_convention_location_comment_and_convergence():
    shader = Shader()
    shader.line("%t = call token @llvm.experimental.convergence.entry()")
    old = f'%h = tail call spir_func noundef {RW} @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr nonnull @s0) #1 [ "other"(i32 1), "convergencectrl"(token %t) ], !dbg !0, !x !0 ; mine'
    shader.name("A")
    shader.line(old)
    shader.after.append("!0 = !{}")
    new = f'  %h = call spir_func {RW} @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @s0) [ "convergencectrl"(token %t) ], !dbg !0 ; mine\n'
    assert new in legalize(shader.text).text()


def test_drop_unused_frees_slots_of_buffers_and_their_counters():
    shader = Shader()
    shader.counter(shader.implicit("Dead", 0), "implicitbinding", 1, 0)
    shader.write(shader.implicit("Live", 2))
    assert places(legalize(shader.text))["Live"] == "0:2"
    assert places(legalize(shader.text, drop_unused=True)) == {"Live": "0:0"}


@pytest.mark.parametrize(
    ("type", "hlsl", "descriptor"),
    [
        ('"spirv.Image", float, 5, 2, 0, 0, 1, 0', "Buffer<floatN>", "UNIFORM_TEXEL_BUFFER"),
        ('"spirv.Image", float, 5, 2, 0, 0, 2, 1', "RWBuffer<float4>", "STORAGE_TEXEL_BUFFER"),
        ('"spirv.Image", float, 5, 2, 0, 0, 2, 3', "RWBuffer<float>", "STORAGE_TEXEL_BUFFER"),
        ('"spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24', "RWBuffer<int>", "STORAGE_TEXEL_BUFFER"),
        ('"spirv.Image", i32, 5, 2, 0, 0, 2, 33', "RWBuffer<uint>", "STORAGE_TEXEL_BUFFER"),
        ('"spirv.Image", float, 3, 2, 1, 0, 1, 0', "TextureCubeArray", "SAMPLED_IMAGE"),
        ('"spirv.Image", float, 1, 2, 0, 0, 2, 6', "RWTexture2D<float2>", "STORAGE_IMAGE"),
        ('"spirv.Image", float, 6, 2, 0, 0, 2, 0', "SubpassInput", "INPUT_ATTACHMENT"),
        (
            '"spirv.SampledImage", float, 1, 2, 0, 0, 1, 0',
            "combined image sampler",
            "COMBINED_IMAGE_SAMPLER",
        ),
        ('"spirv.Sampler"', "SamplerState", "SAMPLER"),
        (
            '"spirv.VulkanBuffer", [0 x %struct.Light], 12, 0',
            "StructuredBuffer<Light>",
            "STORAGE_BUFFER",
        ),
        ('"spirv.VulkanBuffer", [0 x float], 12, 1', "RWStructuredBuffer<float>", "STORAGE_BUFFER"),
        ('"spirv.VulkanBuffer", [0 x i8], 12, 1', "RWByteAddressBuffer", "STORAGE_BUFFER"),
        ('"spirv.VulkanBuffer", i32, 12, 1', "counter", "STORAGE_BUFFER"),
        ('"spirv.VulkanBuffer", %S, 12, 0', "tbuffer", "STORAGE_BUFFER"),
        ('"spirv.VulkanBuffer", %__cblayout_F, 2, 0', "cbuffer", "UNIFORM_BUFFER"),
        ('"spirv.VulkanBuffer", %S, 2, 0', "ConstantBuffer<S>", "UNIFORM_BUFFER"),
    ],
)
def test_handle_types_as_people_know_them(type, hlsl, descriptor):
    assert handle_type(first_type(f"target({type})"))[:2] == (hlsl, descriptor)


def test_image_formats_count_up():
    assert [IMAGE_FORMATS[n] for n in (0, 10, 20, 30, 40, 41)] == [
        "Unknown",
        "Rgba16",
        "R8Snorm",
        "Rgba32ui",
        "R64ui",
        "R64i",
    ]


def steps_of(trace, rule):
    return [step for step in trace.steps if step.rule == rule]


def code_of(step):
    return [code for code, _ in step.excerpt.lines]


@pytest.mark.parametrize(
    ("range", "array"),
    [
        (1, None),
        (0, "OpTypeRuntimeArray %type"),
        (5, "OpTypeArray %type %uint_5"),
        (-1, "OpTypeArray %type %uint_4294967295"),
    ],
)
def test_a_variable_for_each_range(range, array):
    shader = Shader()
    shader.write(shader.explicit("A", 2, 3, TEXELS, range))
    (step,) = steps_of(legalize(shader.text), "variable")
    assert code_of(step) == [
        'OpName %var "A"',
        "OpDecorate %var DescriptorSet 2",
        "OpDecorate %var Binding 3",
        "%type = OpTypeImage %int Buffer 2 0 0 2 R32i",
        *([f"%array = {array}"] if array else []),
        f"%ptr = OpTypePointer UniformConstant {'%array' if array else '%type'}",
        "%var = OpVariable %ptr UniformConstant",
    ]


def test_which_handles_get_a_variable():
    shader = Shader()
    shader.value(f"load i32, {shader.pointer(shader.explicit('Dead', 0, 0))}")
    shader.count(shader.counter(shader.explicit("Queue", 0, 1, range=4), "implicitbinding", 0, 0))
    shader.line(f"store {shader.typed(shader.explicit('Stored', 0, 3))}, ptr @sink")
    shader.write(shader.explicit("Twice", 0, 5))
    shader.write(shader.explicit("Twice", 0, 4))
    trace = legalize(shader.text)
    found = [
        (s.evidence["name"], s.evidence["place"], s.evidence["length"])
        for s in steps_of(trace, "variable")
    ]
    assert found == [("Queue.counter", "0:2", 4), ("Stored", "0:3", 1), ("Twice", "0:5", 1)]
    assert [s.evidence["resource"] for s in steps_of(trace, "no-variable")] == ["Dead", "Queue"]


def test_a_cbuffer_lives_by_its_members():
    text = sample("explicit")[0].program.ir.text
    unread = text.replace("load float, ptr addrspace(12) @exposure, align 4", "fadd float 1.0, 1.0")
    assert [legalize(module).layout()[0].used for module in (text, unread)] == [True, False]


def test_only_a_decrement_adds_twice():
    (trace,) = sample("counters")
    (down,), (up,) = steps_of(trace, "decrement"), steps_of(trace, "increment")
    assert code_of(up)[-1] == "%old = OpAtomicIAdd %uint %count %uint_1 %uint_0 %int_1"
    assert code_of(down)[-2:] == [
        "%old = OpAtomicIAdd %uint %count %uint_1 %uint_0 %int_n1",
        "%new = OpIAdd %uint %old %int_n1",
    ]


@pytest.mark.parametrize(
    ("name", "capabilities", "extensions"),
    [
        ("explicit", {"ImageBuffer"}, set()),
        (
            "nonuniform",
            {"SampledBuffer", "ShaderNonUniform", "UniformTexelBufferArrayNonUniformIndexing"},
            {"VK_EXT_descriptor_indexing"},
        ),
        (
            "heap-counters",
            {"RuntimeDescriptorArray", "StorageBufferArrayDynamicIndexing"},
            {"VK_EXT_descriptor_indexing"},
        ),
        (
            "heap-overlap",
            {
                "RuntimeDescriptorArray",
                "StorageBufferArrayDynamicIndexing",
                "SampledBuffer",
                "ImageBuffer",
            },
            {"VK_EXT_descriptor_indexing", "VK_EXT_mutable_descriptor_type"},
        ),
    ],
)
def test_what_vulkan_needs(name, capabilities, extensions):
    needs = sample(name)[0].steps[-1].evidence
    assert set(needs["capabilities"]) == capabilities
    assert set(needs["extensions"]) - {"SPV_EXT_descriptor_indexing"} == extensions


def test_nonuniform_has_no_effect_at_range_one():
    shader = Shader()
    mark = shader.call("i32", "nonuniformindex", shader.thread())
    shader.write(shader.explicit("One", 0, 0, index=mark))
    shader.write(shader.explicit("Many", 0, 1, range=8, index=shader.value(f"add i32 {mark}, 1")))
    (step,) = steps_of(legalize(shader.text), "nonuniform")
    assert (step.evidence["arrays"], step.evidence["single"]) == (["Many"], ["One"])


@pytest.mark.parametrize(
    ("format", "use", "capability"),
    [
        (1, "write", None),
        (6, "read", "StorageImageExtendedFormats"),
        (0, "read", "StorageImageReadWithoutFormat"),
        (0, "write", "StorageImageWriteWithoutFormat"),
        (40, "write", "Int64ImageEXT"),
    ],
)
def test_a_storage_images_format_needs_a_capability(format, use, capability):
    shader = Shader()
    getattr(shader, use)(
        shader.explicit("A", 0, 0, f'target("spirv.Image", float, 1, 2, 0, 0, 2, {format})')
    )
    needs = [step.evidence for step in legalize(shader.text).steps if step.rule == "requirements"]
    assert [list(evidence["capabilities"]) for evidence in needs] == (
        [[capability]] if capability else []
    )
    assert all(len(evidence["features"]) == 1 for evidence in needs)
