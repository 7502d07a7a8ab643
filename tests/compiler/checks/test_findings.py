"""Each finding: when it is raised, when it is not, and that its fix works."""

import pytest

from bindscope import check, legalize, samples
from bindscope.app.state.workspace import open_workspace
from bindscope.compiler.checks.catalog import RULES
from bindscope.compiler.tools import child

from modules import (
    DXIL,
    QUEUE,
    RO,
    RW,
    SAMPLER,
    SAMPLES,
    SRV,
    TEXELS,
    TEXTURE,
    UAV,
    Shader,
    build,
    faults,
    sample,
)


def both_ways():
    shader = Shader(DXIL)
    shader.count(shader.explicit("Q", 0, 0, QUEUE), 1)
    shader.count(shader.explicit("Q", 0, 0, QUEUE), -1)
    return [legalize(shader.text)]


def either_buffer():
    shader = Shader(DXIL)
    first, second = shader.explicit("A", 0, 0, QUEUE), shader.explicit("B", 0, 1, QUEUE)
    condition = shader.value("load i1, ptr @sink")
    shader.count(shader.value(f"select i1 {condition}, {QUEUE} {first}, {QUEUE} {second}", QUEUE))
    return [legalize(shader.text)]


def loaded_binding():
    shader = Shader()
    shader.write(shader.explicit("A", 0, shader.value("load volatile i32, ptr @sink")))
    return [legalize(shader.text)]


def guessed_counter():
    shader = Shader()
    shader.counter(shader.explicit("Q", 0, 0), "binding", 1, 2)
    return [legalize(shader.text)]


def dead_handle():
    shader = Shader(DXIL)
    shader.implicit("Dead", 0, 0, UAV)
    shader.write(shader.implicit("Live", 1, 0, UAV))
    return [legalize(shader.text)]


def pushed_heap():
    heap = ("read", "heap", 0)
    return build(heap) + build(heap, ("read", "explicit", "Weights", 0, 0, RO))


CASES = {
    **{code: lambda code=code: sample(code) for code in SAMPLES if code in RULES},
    "register-overlap": lambda: sample("dx-register-overlap"),
    "register-exhausted": lambda: sample("dx-register-exhausted"),
    "needs-mutable-descriptor": lambda: sample("heap-overlap"),
    "runtime-array-not-last": lambda: sample("heap-textures"),
    "order-id-conflict": lambda: build(("read", "implicit", "A", 0, 0), ("read", "implicit", "B", 0, 1)),
    "non-constant-binding": loaded_binding,
    "ambiguous-resource": either_buffer,
    "counter-direction": both_ways,
    "heap-needs-sm66": lambda: build(("read", "heap", 0, UAV), triple="dxil-pc-shadermodel6.5-compute"),
    "wrong-heap": lambda: build(("read", "heap", 0, UAV, "i1 true"), triple=DXIL),
    "stage-mismatch": lambda: build(("read", "explicit", "A", 0, 0)) + build(("read", "explicit", "A", 0, 1)),
    "compatible-alias": lambda: build(("read", "explicit", "A", 0, 0, RO), ("read", "explicit", "B", 0, 0, RW)),
    "combined-image-sampler": lambda: build(("read", "explicit", "T", 0, 0, TEXTURE), ("read", "explicit", "S", 0, 0, SAMPLER)),
    "mixed-bindless": lambda: build(("read", "explicit", "A", 0, 0, RO, 0), ("read", "explicit", "B", 0, 0, TEXTURE, 0)),
    "device-limit": lambda: build(("read", "explicit", "A", 4, 0)),
    "dead-handle": dead_handle,
    "counter-order": guessed_counter,
}  # fmt: skip
FIXABLE = [
    "type-collision", "shared-descriptor", "duplicate-name", "missing-nonuniform", "stage-collision",
    "stage-alias", "stage-mismatch", "register-overlap", "register-exhausted", "order-id-conflict", "dead-handle",
    "mixed-bindless", "compatible-alias",
]  # fmt: skip


NOT_FROM_IR = {
    "unused-ignore",
    "crash-guess",
    "not-checked",
    "nothing-checked",
    "compiler-differs",
    "not-understood",
    "unread-code",
    "ignored-attribute",
    "instance-index",
}


@pytest.mark.parametrize(
    "code",
    sorted({code for code, rule in RULES.items() if not rule.judges_application} - NOT_FROM_IR),
)
def test_each_code_is_raised_alone_with_a_place_a_cause_and_a_fix(code):
    traces = CASES[code]()
    (finding,) = [finding for finding in check(*traces) if finding.code == code]
    assert set(faults(*traces)) <= {code}
    assert finding.causes
    assert finding.fix
    assert all(
        "call" in location.span.text
        or "store" in location.span.text
        or "load" in location.span.text
        for location in finding.locations
    )
    assert bool(finding.changes) == (code in FIXABLE)


@pytest.mark.parametrize(
    ("code", "make"), [*((code, CASES[code]) for code in FIXABLE), ("stage-mismatch", pushed_heap)]
)
def test_the_fix_removes_the_finding(code, make):
    workspace = open_workspace(make())
    finding = next(finding for finding in workspace.findings if finding.code == code)
    fixed = workspace.edited("fix", finding.changes)
    assert faults(*fixed.traces) == []
    assert code not in [finding.code for finding in fixed.findings]
    assert child.verify(fixed.traces[0].code.shader.module.text) == [{}]


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, listing in samples.catalog().items()
        if listing.group != "Faults" and name not in RULES and not listing.is_capture
        if name != "engine"  # Its lesson is about the mark that it lacks.
    ],
)
def test_correct_samples_have_no_warning_or_error(name):
    assert faults(*sample(name)) == []


def test_a_counters_collision_is_told_whole():
    (finding,) = check(*sample("stage-collision"))
    assert finding.message == (
        "0:0 is UNIFORM_BUFFER in the vertex shader and STORAGE_BUFFER in the pixel shader. "
        "The counter Picked.counter took 0:0, the lowest slot free in the pixel shader alone. "
        "Camera asks for 0:0 itself in the vertex shader. "
        "A pipeline has one layout, and no binding of it can suit both."
    )
    assert finding.fix == "declare Camera with [[vk::binding(2, 0)]]"


def test_a_fix_pins_what_would_slide_into_the_slot_that_it_frees():
    frame = ("read", "implicit", "Frame", 2, 0, TEXELS)
    stages = build(("read", "implicit", "Bones", 0), frame) + build(
        ("read", "implicit", "Palette", 1), frame
    )
    workspace = open_workspace(stages)
    (finding,) = workspace.findings
    assert finding.fix.split("\n") == [
        "declare Palette with [[vk::binding(2, 0)]]",
        "declare Frame with [[vk::binding(1, 0)]], to keep it there",
    ]
    assert workspace.edited("fix", finding.changes).findings == []


def test_a_fix_does_not_free_a_slot_for_a_counter():
    pixel = Shader()
    pixel.read(pixel.implicit("Colors", 0))
    pixel.count(pixel.counter(pixel.explicit("Debug", 0, 5), "implicitbinding", 1, 0))
    workspace = open_workspace(
        [legalize(pixel.text), *build(("read", "explicit", "Camera", 0, 0, TEXELS))]
    )
    assert workspace.findings[0].fix == "declare Camera with [[vk::binding(2, 0)]]"


def test_overlaps_come_in_llvms_order_and_words():
    calls = [
        ("A", 0, 5, SRV),
        ("B", 0, 9, SRV),
        ("C", 0, 0, SRV, 10),
        ("U", 0, 0, UAV),
        ("Far", 1, 5, SRV),
    ]
    (trace,) = build(*(("read", "explicit", *call) for call in calls), triple=DXIL)
    assert [finding.quote.message for finding in check(trace)] == [
        "resource C at register 0 overlaps with resource A at register 5 in space 0",
        "resource C at register 0 overlaps with resource B at register 9 in space 0",
    ]


def test_one_name_on_one_range_passes_but_two_unbounded_arrays_do_not():
    assert (
        faults(
            *build(
                ("read", "explicit", "A", 0, 0, UAV),
                ("read", "explicit", "A", 0, 0, QUEUE),
                triple=DXIL,
            )
        )
        == []
    )
    assert faults(
        *build(
            ("read", "explicit", "A", 0, 0, UAV, 0),
            ("read", "explicit", "B", 0, 0, UAV, -1),
            triple=DXIL,
        )
    ) == ["register-overlap"]


def test_entry_points_are_judged_apart_and_dead_handles_not_at_all():
    shader = Shader()
    shader.write(shader.explicit("A", 0, 0))
    shader.explicit("Dead", 0, 0, SAMPLER)
    shader.function("other").write(shader.explicit("B", 0, 0, TEXELS))
    assert faults(legalize(shader.text)) == []
    shader.line("call void @main()")
    assert faults(legalize(shader.text)) == ["type-collision"]


def test_a_legalized_heap_is_still_no_error():
    legalized = legalize(sample("heap-overlap")[0].text())
    assert [finding.code for finding in check(legalized)] == [
        "heap-overlap",
        "needs-mutable-descriptor",
    ]


def test_stages_that_agree_are_quiet():
    shared = ("read", "explicit", "Frame", 0, 0, RO)
    assert (
        faults(*build(shared, ("read", "heap", 0, RW)), *build(shared, ("read", "heap", 1, TEXELS)))
        == []
    )


@pytest.mark.parametrize(
    ("index", "warns"),
    [
        (lambda s: s.value(f"and i32 {s.thread()}, 7"), True),
        (lambda s: s.count(s.counter(s.explicit("Q", 1, 0), "implicitbinding", 0, 1)), True),
        (lambda s: s.value("load i32, ptr addrspace(7) @INDEX"), True),
        (lambda s: s.thread(axis=1), False),
        (lambda s: s.value("call i32 @llvm.spv.group.id(i32 0)"), False),
        (lambda s: s.value("load i32, ptr @sink"), False),
        (lambda s: s.value(f"call i32 @llvm.spv.wave.readlane(i32 {s.thread()}, i32 0)"), False),
        (lambda s: s.value(f"and i32 {s.call('i32', 'nonuniformindex', s.thread())}, 7"), False),
    ],
    ids=[
        "thread",
        "counter",
        "input",
        "one thread wide",
        "group",
        "unknown",
        "broadcast",
        "marked",
    ],
)
def test_which_indices_need_the_mark(index, warns):
    shader = Shader()
    shader.after.append("@INDEX = external addrspace(7) constant i32")
    shader.read(shader.explicit("Layers", 0, 0, range=8, index=index(shader)))
    assert faults(legalize(shader.text)) == ["missing-nonuniform"] * warns


def test_operands_that_crash_instruction_selection():
    assert faults(*build(("write", "explicit", None, 0, 0))) == ["non-constant-binding"]
    shader = Shader()
    first, second = (
        shader.typed(shader.explicit(name, 0, binding)) for binding, name in enumerate("AB")
    )
    shader.count(
        shader.counter(
            shader.value(f"select i1 true, {first}, {second}", RW), "implicitbinding", 0, 0
        )
    )
    assert faults(legalize(shader.text)) == ["non-constant-binding"]
