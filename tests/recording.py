"""Builds the programs that the tests and the benchmark record, and writes scripts for player.c."""

import random
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETS = 3
VERTEX = "layout(set = 0, binding = 0) uniform Frame { vec4 at; } frame;\nvoid main() { gl_Position = frame.at; }"
FRAGMENT = "layout(set = 1, binding = 0) readonly buffer Material { float alpha; } material;\nvoid main() { if (material.alpha < 0.5) discard; }"


def compute_source(used):
    """A compute shader that writes to binding 0 of each set whose bit is in `used`."""
    numbers = [number for number in range(SETS) if used >> number & 1]
    blocks = "".join(
        f"layout(set = {n}, binding = 0) buffer Block{n} {{ uint v; }} Set{n};\n" for n in numbers
    )
    return blocks + "void main() {" + "".join(f" Set{n}.v = 1;" for n in numbers) + " }"


def build(folder, glslang):
    """Put `faulty`, `player` and the shaders of both into a folder."""
    sources = {"a.vert": VERTEX, "a.frag": FRAGMENT}
    sources |= {f"{used}.comp": compute_source(used) for used in range(1, 1 << SETS)}
    for name, source in sources.items():
        Path(folder, name).write_text(f"#version 450\n{source}\n")
    for shader in (*(Path(folder, name) for name in sources), ROOT / "samples/captures/scale.comp"):
        subprocess.run(
            [glslang, "-V", "--quiet", shader, "-o", Path(folder, f"{shader.name}.spv")], check=True
        )
    Path(folder, "embedded.comp").write_text(f"#version 450\n{compute_source(1)}\n")
    with_source = [glslang, "-V", "--quiet", "-gVS", "embedded.comp", "-o", "embedded.comp.spv"]
    subprocess.run(with_source, cwd=folder, check=True)
    for program in (ROOT / "samples/captures/faulty.c", ROOT / "tests/captures/player.c"):
        subprocess.run(
            ["cc", "-std=c11", program, "-o", Path(folder, program.stem), "-lvulkan"], check=True
        )


def random_runs(seed, count):
    """A script of `count` short command buffers, each ending in one dispatch of its own pipeline.

    Every bind suits the layout that it names, so the only faults are those found at the dispatch.
    """
    rng = random.Random(seed)
    lines = [
        "setlayout a 0 0 7 1 32 0",
        "setlayout twin 0 0 7 1 32 0",
        "setlayout wide 0 0 7 2 32 0",
        "setlayout shared 0 0 7 1 33 0",
        "setlayout pushed 1 0 7 1 32 0",
        *(f"set {name}-set {name}" for name in ("a", "twin", "wide", "shared")),
    ]
    for run in range(count):
        base = [rng.choice(["a", "wide", "shared"]) for _ in range(SETS)]
        layouts = []
        for number in range(3):
            sets = [
                rng.choice(["a", "twin", "wide"]) if rng.random() < 0.2 else name for name in base
            ]
            if rng.random() < 0.2:
                sets[rng.randrange(SETS)] = "pushed"
            layouts.append((f"layout{number}", sets))
            lines.append(
                f"layout layout{number} {16 if rng.random() < 0.1 else 0} {' '.join(sets)}"
            )
        lines += [f"compute run{run} layout0 {rng.randrange(1, 1 << SETS)}.comp.spv", "begin"]
        ranges = [
            *[(0, SETS)] * (rng.random() < 0.7),
            *(sorted(rng.sample(range(SETS + 1), 2)) for _ in range(rng.randrange(4))),
        ]
        for first, stop in ranges:
            name, sets = rng.choice([layouts[0], *layouts])
            if "pushed" in sets[first:stop]:
                lines += [
                    f"push 1 {name} {n}"
                    if sets[n] == "pushed"
                    else f"bind 1 {name} {n} {sets[n]}-set"
                    for n in range(first, stop)
                ]
            else:
                lines.append(
                    f"bind 1 {name} {first} " + " ".join(f"{part}-set" for part in sets[first:stop])
                )
        lines += [f"use 1 run{run}", f"say @run{run}", "dispatch", "say @", "end"]
    return "\n".join(lines) + "\n"


def frames(draws):
    """Yield the lines of a script that draws as a simple renderer does, 1,000 times in a frame.

    A draw has its own material set and push constants, and the pipeline changes every 100 draws.
    """
    yield "setlayout frame 0 0 6 1 1 0\nsetlayout material 0 0 7 1 16 0"
    yield "layout main 16 frame material\nset camera frame"
    yield from (f"graphics pipeline{number} main a.vert.spv a.frag.spv" for number in range(10))
    yield from (f"set material{number} material" for number in range(50))
    for draw in range(draws):
        if draw % 1000 == 0:
            yield "begin\npass\nbind 0 main 0 camera"
        if draw % 100 == 0:
            yield f"use 0 pipeline{draw // 100 % 10}"
        yield f"bind 0 main 1 material{draw % 50}\nconstants main\ndraw {draw % 1000 * 3}"
        if draw % 1000 == 999:
            yield "endpass\nend"
