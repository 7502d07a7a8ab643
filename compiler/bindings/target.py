"""The target triple: which backend, shader model and stage."""

import re
from typing import NamedTuple

from ..errors import InputError
from ..ir.module import Module

SPIRV = "spirv"
DIRECTX = "directx"
DEFAULT_TRIPLES = {
    SPIRV: "spirv1.6-unknown-vulkan1.3-library",
    DIRECTX: "dxil-pc-shadermodel6.6-library",
}
PREFIXES = {SPIRV: "spv", DIRECTX: "dx"}
"""What follows `llvm.` in the names of each backend's intrinsics."""

_MODEL = re.compile(r"shadermodel(\d{1,3})\.(\d{1,3}|x)")


class Target(NamedTuple):
    name: str
    triple: str

    @property
    def title(self) -> str:
        return "SPIR-V" if self.name == SPIRV else "DirectX"

    @property
    def stage(self) -> str:
        return self.triple.rpartition("-")[2]

    @property
    def shader_model(self) -> tuple[int, int]:
        model = _MODEL.search(self.triple)
        return (int(model[1]), int(model[2].replace("x", "9"))) if model else (6, 6)


def backend_of(triple: str) -> str | None:
    return SPIRV if triple.startswith("spirv") else DIRECTX if triple.startswith("dxil") else None


def choose_target(module: Module, triple: str | None, implied: str | None) -> Target:
    """The user's triple, else the module's, else the backend that its intrinsics imply."""
    if triple and not backend_of(triple):
        raise InputError(module.file, f"the triple '{triple}' starts with neither spirv nor dxil")
    triple = triple or module.target.get("triple", "")
    if name := backend_of(triple):
        return Target(name, triple)
    return Target(implied or SPIRV, DEFAULT_TRIPLES[implied or SPIRV])
