"""Finds the samples and the lessons that ship with bindscope.

A sample is `NAME.ll` with the `NAME.hlsl` that it stands for. A pipeline has a module for each
stage, such as `NAME.vs.ll` and `NAME.ps.ll`. catalog.toml describes them. A sample for DXC has
only its HLSL, and perhaps a Vulkan layout in `NAME.json`. A recorded run is `captures/NAME.gfxr`.
"""

import json
import os
from typing import Any, NamedTuple

# Not importlib.resources: importing it would take a tenth of a small command's time.
_ROOT = os.path.dirname(__file__)
_FOLDERS = ("spirv", "directx", "faults", "dxc", "application")


class Sample(NamedTuple):
    group: str
    title: str
    description: str
    dxc_flags: str = ""
    """The flags of a sample for DXC. The word `dxc` alone stands for DXC with no flags."""
    is_capture: bool = False
    header: str = ""
    """The name of a header in `dxc/` that the sample includes."""


class SampleModule(NamedTuple):
    name: str
    ir: str
    """This is empty in a sample for DXC."""
    hlsl: str
    layout: str
    """The Vulkan layout as JSON, or an empty string if the sample has none."""


def catalog() -> dict[str, Sample]:
    import tomllib

    return {name: Sample(**entry) for name, entry in tomllib.loads(_read("catalog.toml")).items()}


def modules(name: str) -> list[SampleModule]:
    """Return the modules of a sample, the vertex stage first. An unknown name has none."""
    found = []
    for folder in _FOLDERS:
        files = os.listdir(os.path.join(_ROOT, folder))
        for stem in (name, f"{name}.vs", f"{name}.ps"):
            if f"{stem}.hlsl" in files:
                parts = f"{stem}.ll", f"{stem}.hlsl", f"{stem}.json"
                texts = (_read(folder, file) if file in files else "" for file in parts)
                found.append(SampleModule(stem, *texts))
    return found


def headers(sample: Sample) -> dict[str, bytes]:
    return {sample.header: _read("dxc", sample.header).encode()} if sample.header else {}


def capture(name: str) -> bytes | None:
    """Return the recording that a sample consists of, or None if it is not a capture."""
    folder = os.path.join(_ROOT, "captures")
    if f"{name}.gfxr" not in os.listdir(folder):
        return None
    with open(os.path.join(folder, f"{name}.gfxr"), "rb") as stream:
        return stream.read()


def declarations(module: str) -> list[tuple[str, str, int, dict[str, Any]]]:
    """Return the name, type, line and annotations of each resource in a module's HLSL.

    Reading them from the HLSL itself would make a small command take half as long again.
    """
    return [tuple(row) for row in json.loads(_read("declarations.json")).get(module, ())]


def lesson_files() -> list[str]:
    """Return the lessons of the course, in order."""
    folder = os.path.join(_ROOT, "lessons")
    return [
        os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".toml")
    ]


def _read(*path: str) -> str:
    with open(os.path.join(_ROOT, *path), encoding="utf-8") as stream:
        return stream.read()
