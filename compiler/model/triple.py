"""The target triple, which names the backend, the shader model and the shader type."""

import re
from typing import NamedTuple

from ..errors import InputError
from .target import DIRECTX, SPIRV, Target

_MODEL = re.compile(r"shadermodel(\d{1,3})\.(\d{1,3}|x)")


class Triple(NamedTuple):
    text: str

    @property
    def target(self) -> Target:
        return SPIRV if self.text.startswith("spirv") else DIRECTX

    @property
    def prefix(self) -> str:
        """The word that follows `llvm.` in the names of the backend's intrinsics."""
        return "spv" if self.target == SPIRV else "dx"

    @property
    def shader_type(self) -> str:
        return self.text.rpartition("-")[2]

    @property
    def shader_model(self) -> tuple[int, int]:
        model = _MODEL.search(self.text)
        return (int(model[1]), int(model[2].replace("x", "9"))) if model else (6, 6)

    @property
    def model_name(self) -> str:
        return ".".join(map(str, self.shader_model))


SPIRV_LIBRARY = Triple("spirv1.6-unknown-vulkan1.3-library")
DXIL_LIBRARY = Triple("dxil-pc-shadermodel6.6-library")
BACKENDS = ("spirv", "dxil")


def given_triple(text: str, file: str) -> Triple:
    """Return the triple that the user gave. Raise `InputError` if it is for another backend."""
    if not text.startswith(BACKENDS):
        raise InputError(file, f"the triple '{text}' starts with neither spirv nor dxil")
    return Triple(text)
