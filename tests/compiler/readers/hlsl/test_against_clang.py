"""An outline gives the layout that clang's own IR gives."""

import os

import pytest
from hlsl import options, outline, random_shader, read

from bindscope import InputError, samples
from bindscope.app.inputs import open_names
from bindscope.compiler.tools.process import ask_llvm
from bindscope.compiler.verify.crosscheck import crosscheck
from bindscope.compiler.verify.verdict import Verdict

SEEDS = range(int(os.environ.get("BINDSCOPE_SEEDS", "12")))
MODULES = [module for name in samples.catalog() for module in samples.modules(name) if module.ir]


def layout(trace):
    rows = ((r.name, r.where, r.count, r.type.category, r.used) for r in trace.layout())
    return sorted((row for row in rows if row[1] != "unbound" or row[4]), key=str)


def as_ir(module):
    (trace,) = open_names([f"sample:{module.name}"], options(""))
    return trace, trace.code.shader.triple.text


@pytest.mark.parametrize("triple", ["spirv", "dxil"])
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_shaders(clang, seed, triple):
    source, _ = random_shader(seed)
    compiled = read(source, options(f"--clang {clang.path} --triple {triple}"))
    assert compiled.program.reader == "clang"
    assert layout(outline(source, f"--triple {triple}")) == layout(compiled)


@pytest.mark.parametrize(
    "module", [m for m in MODULES if "Heap[" not in m.hlsl], ids=lambda m: m.name
)
def test_samples_that_clang_compiles(clang, module):
    flags = f"--triple {as_ir(module)[1]}"
    try:
        compiled = read(module.hlsl, options(f"--clang {clang.path} {flags}"))
    except InputError as error:
        pytest.skip(error.message)
    assert layout(outline(module.hlsl, flags)) == layout(compiled)


@pytest.mark.parametrize("module", [m for m in MODULES if "Heap[" in m.hlsl], ids=lambda m: m.name)
def test_a_heap_sample_gives_the_layout_of_its_ir(module):
    trace, triple = as_ir(module)
    assert layout(outline(module.hlsl, f"--triple {triple}")) == layout(trace)


@pytest.mark.parametrize(
    "flags", ["", "--triple dxil", "-spirv -fspv-flatten-resource-arrays", "--compiler dxc"]
)
def test_outlines_pass_the_verifier_before_and_after(flags, request):
    folder = request.config.rootpath / "tests" / "shaders"
    sources = [*(m.hlsl for m in MODULES), *(path.read_text() for path in folder.iterdir())]
    sources += [random_shader(seed, structs=True)[0] for seed in SEEDS]
    traces = [outline(source, flags) for source in sources]
    texts = [text for trace in traces for text in (trace.text(0), trace.text())]
    assert ask_llvm("verify", *texts) == [{}] * len(texts)


def test_llvm_numbers_an_outline_as_we_do():
    verdicts = {part.name: part.verdict for part in crosscheck(outline(random_shader(1)[0]))}
    assert (verdicts["numbers"], verdicts["variables"]) == (Verdict.AGREES, Verdict.NOT_CHECKED)


def test_the_hint_at_the_stage_is_given_only_where_it_may_help(clang, run, tmp_path):
    path = tmp_path / "a.hlsl"
    hints = []
    for source in ("void main() {}", "[numthreads(1, 1, 1)] void main() { nowhere = 1; }"):
        path.write_text(source)
        status, _, said = run("layout", path, "-T", "cs_6_0", "--clang", clang.path)
        hints.append((status, "see -E and -T" in said))
    assert hints == [(2, True), (2, False)]
