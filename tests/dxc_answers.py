"""What the real DXC makes of the generated cases, and what bindscope makes of them.

Run this file to record DXC's answers again after a change to dxc_cases.py. It needs DXC 1.9, named
by BINDSCOPE_DXC.
"""

import json
import subprocess
import tempfile
import zlib
from pathlib import Path

from dxc_cases import FEATURES, MIXTURES, TARGETS, Case
from hlsl import outline

from bindscope.compiler.compilers.dxc.verify import named_places, places_in_output
from bindscope.compiler.model.heap import Heap
from bindscope.compiler.tools.dxc import dxc_version, find_dxc

RECORDED = Path(__file__).with_name("dxc_answers.json")
RECORDED_SEEDS = range(12)

_HEAP_NOTES = {
    Heap.RESOURCE: b"Resource descriptor heap indexing",
    Heap.SAMPLER: b"Sampler descriptor heap indexing",
}
"""A DirectX heap has no register, but the listing says whether the shader indexes it."""


def cases(seeds, features=(*FEATURES, *MIXTURES)):
    return [
        Case(feature, target, seed) for feature in features for target in TARGETS for seed in seeds
    ]


def checksum(case):
    return f"{zlib.crc32(repr(case.generate()).encode()):08x}"


def our_answer(case):
    source, flags = case.generate()
    trace = outline(source, f"--compiler dxc {flags}")
    used = [resource for resource in trace.resources.values() if resource.used]
    heaps = {resource.heap for resource in used if resource.is_heap_view}
    return _spell(named_places(used), heaps)


def dxc_answers(dxc, cases):
    """Return DXC's answer for each case. The answer for a case that DXC refuses is its message."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, jobs = Path(scratch), []
        for case in cases:
            source, flags = case.generate()
            (folder / f"{case}.hlsl").write_text(source)
            jobs.append([*flags.split(), str(folder / f"{case}.hlsl")])
        compile_all(dxc, jobs, folder)
        answers = {case: _read_answer(folder / str(number)) for number, case in enumerate(cases)}
    # DXC has a bug of its own with a few braced initializers, and then has no answer.
    return {case: text for case, text in answers.items() if "SPIR-V is invalid" not in text}


def compile_all(dxc, jobs, folder):
    """Leave N.bin, N.txt and N.log in the folder for job N.

    A dxc that starts slowly can be wrapped in a program that takes `--batch FOLDER`, reads the
    jobs as JSON, and writes these files in one run. Any other dxc is run once for each job.
    """
    subprocess.run([dxc, "--batch", folder], input=json.dumps(jobs).encode(), capture_output=True)
    for number, job in enumerate(jobs):
        stem = folder / str(number)
        if not stem.with_suffix(".log").exists():
            output = ["-Fo", f"{stem}.bin"] if "-spirv" in job else ["-Fc", f"{stem}.txt"]
            messages = subprocess.run([dxc, *job, *output], capture_output=True).stderr
            stem.with_suffix(".log").write_bytes(messages)


def _read_answer(stem):
    listing, binary = stem.with_suffix(".txt"), stem.with_suffix(".bin")
    if listing.exists():
        text = listing.read_bytes()
        heaps = {heap for heap, note in _HEAP_NOTES.items() if note in text}
        return _spell(places_in_output(text, is_spirv=False), heaps)
    if binary.exists():
        return _spell(places_in_output(binary.read_bytes(), is_spirv=True), ())
    return f"refused: {stem.with_suffix('.log').read_text()}"


def _spell(places, heaps):
    return ", ".join(sorted([*(f"{name} {place}" for name, place in places), *heaps]))


def record():
    dxc = find_dxc(None)
    assert dxc_version(dxc) == (1, 9), "the answers are those of DXC 1.9"
    answers = dxc_answers(dxc, cases(RECORDED_SEEDS))
    refused = {str(case): answer for case, answer in answers.items() if "refused" in answer}
    assert not refused, refused
    lines = (f'  "{case}": {json.dumps([checksum(case), answers[case]])}' for case in answers)
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record()
