"""What the fuzzers run: any input must give a result or `InputError`.

    pip install atheris
    python tests/fuzz/targets.py ir -max_total_time=600
    python tests/fuzz/targets.py hlsl -max_total_time=600
    python tests/fuzz/targets.py application -max_total_time=600
    python tests/fuzz/targets.py spirv -max_total_time=600
    python tests/fuzz/targets.py capture -max_total_time=600

A find is written to the current folder. Once it is mended, keep it in tests/fuzz/finds/.
"""

import sys
import tempfile
from pathlib import Path

from bindscope.compiler.compilers.clang.record import CLANG


def exercise(data):
    """Read the bytes as IR or SPIR-V, run the passes and the checks, and make all the words."""
    from bindscope import InputError
    from bindscope.compiler.dataflow.accesses import accesses_to
    from bindscope.compiler.ir.analysis.shader import read_shader
    from bindscope.compiler.model.options import Options
    from bindscope.compiler.readers.file import InputFile, decode
    from bindscope.compiler.readers.llvm.program import ProgramIr, derive_from_ir, program_of
    from bindscope.compiler.readers.read import SPIRV_MAGIC
    from bindscope.compiler.readers.spirv.reflect import read_spirv
    from bindscope.compiler.tracing import trace_program

    file, options = InputFile("a", data), Options(CLANG, drop_unused=len(data) % 2 == 0)
    try:
        if data.startswith(SPIRV_MAGIC):
            trace = trace_program(read_spirv(file, options))
            for resource in trace.resources:
                accesses_to(trace.graph, resource)
        else:  # Not through `read_ir`, which may start LLVM.
            text = decode(file)
            shader = read_shader(text, "a", options)
            trace = trace_program(program_of(ProgramIr(shader, text, derive_from_ir), options))
            assert trace.text(0) == text
        return _words(trace)
    except InputError as error:
        return error


def exercise_hlsl(data):
    """Read the bytes as an outline. Their length chooses the compiler and the target."""
    from hlsl import outline

    from bindscope import InputError

    flags = ("", "--triple dxil", "-spirv -fspv-flatten-resource-arrays", "--compiler dxc")
    try:
        return _words(outline(data, flags[len(data) % 4]))
    except InputError as error:
        assert "malformed resource call" not in error.message, "the outline's own IR is wrong"
        return error


def exercise_application(data):
    """Read the bytes as a container, a layout or a root signature, and hold a shader to them."""
    from hlsl import outline, random_shader

    from bindscope import InputError
    from bindscope.compiler.fixes.review import check
    from bindscope.compiler.model.options import Options
    from bindscope.compiler.pipeline import Pipeline
    from bindscope.compiler.readers.application.read import application_in
    from bindscope.compiler.readers.dxil.reflect import read_dxil
    from bindscope.compiler.readers.file import InputFile
    from bindscope.compiler.tracing import trace_program

    file = InputFile("a", data)
    try:
        if data.startswith(b"DXBC"):
            return _words(trace_program(read_dxil(file, Options(CLANG))))
        application = application_in(file, "", Options(CLANG))
        flags = "-spirv" if application.target.name == "spirv" else "--compiler dxc"
        if flags not in _SHADERS:
            _SHADERS[flags] = outline(random_shader(1)[0], flags)
        return [finding.message for finding in check(Pipeline([_SHADERS[flags]], application))]
    except InputError as error:
        return error


def exercise_capture(data):
    """Replay the bytes as a capture, check each pipeline, and put its steps into words."""
    import io

    from bindscope import InputError
    from bindscope.compiler.checks.rules.capture_gaps import check_capture
    from bindscope.compiler.fixes.review import check
    from bindscope.compiler.model.options import Options
    from bindscope.compiler.pipeline import Pipeline
    from bindscope.compiler.readers.capture.programs import CaptureReader
    from bindscope.compiler.readers.capture.replay import replay
    from bindscope.compiler.tracing import trace_program

    try:
        capture = replay(io.BytesIO(data), "a")
    except InputError as error:
        return error
    reader, words = CaptureReader(capture, Options(CLANG)), list(check_capture(capture))
    for name in reader.pipelines:
        if traces := list(map(trace_program, reader.read(name).programs)):
            words += [(finding.message, finding.fix) for finding in check(Pipeline(traces))]
            words += [(step.title, step.reason, step.evidence) for step in traces[0].steps]
    return words


_SHADERS = {}
TARGETS = {"hlsl": exercise_hlsl, "application": exercise_application, "capture": exercise_capture}


def _words(trace):
    from bindscope import check
    from bindscope.compiler.formats.layout import layout_entry

    steps = [(step.title, step.reason, step.excerpt) for step in trace.steps]
    return layout_entry(trace), trace.text(), steps, [finding.message for finding in check(trace)]


def seeds(kind):
    from binaries import assemble, every_kind
    from modules import SAMPLES, hostile_module, random_module, sample

    if kind == "application":
        from containers import compute_shader

        return [
            compute_shader(1),
            (Path(__file__).parents[1] / "formats/v1/application-layout.json").read_bytes(),
            b"RootFlags(LOCAL_ROOT_SIGNATURE | ALLOW_STREAM_OUTPUT), RootConstants(b0, num32BitConstants = 2),"
            b"UAV(u0, flags = DATA_STATIC, visibility = SHADER_VISIBILITY_PIXEL), StaticSampler(s0, minLOD = 1.f),"
            b"DescriptorTable(SRV(t0, numDescriptors = unbounded, space = 1), CBV(b1, offset = 3))",
        ]
    if kind == "capture":
        from gfxr import everything

        samples = Path(__file__).parents[2].glob("samples/captures/*.gfxr")
        return [*(bytes(everything(n).data) for n in range(4)), *map(Path.read_bytes, samples)]
    if kind == "hlsl":
        tests = Path(__file__).parents[1]
        return [
            path.read_bytes()
            for path in (*tests.glob("shaders/*"), *tests.glob("../samples/*/*.hlsl"))
        ]
    if kind == "spirv":
        return [assemble(every_kind(binding), order) for binding in (0, 9) for order in "<>"]
    texts = [trace.program.ir.text for name in SAMPLES for trace in sample(name)]
    return [
        text.encode()
        for text in (*texts, hostile_module(), *(random_module(n, True) for n in range(6)))
    ]


if __name__ == "__main__":
    import atheris

    sys.path.insert(0, str(Path(__file__).parents[1]))
    target = TARGETS.get(sys.argv[1], exercise)
    with atheris.instrument_imports(include=["bindscope"]):
        corpus = seeds(sys.argv[1])
        for seed in corpus:
            target(seed)
    folder = Path(tempfile.mkdtemp())
    for number, seed in enumerate(corpus):
        (folder / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(folder), "-timeout=10", *sys.argv[2:]], target)
    atheris.Fuzz()
