"""Finds the globals that stand for Vulkan's push constants."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..datalayout import DataLayout
from ..tokens import unspell
from ..types import Malformed, first_type
from .shader import Shader

_PUSH_CONSTANT = re.compile(r"\baddrspace *\( *13 *\) *(?:\w+ +)*?(?:global|constant)\b")


class PushConstantGlobal(NamedTuple):
    id: int
    name: str
    size: int
    used: bool


def push_constant_globals(shader: Shader) -> Iterator[PushConstantGlobal]:
    module = shader.module
    for name, id in module.variables.items():
        code = module.code[id]
        if "addrspace" in code and (keywords := _PUSH_CONSTANT.search(code)):
            try:
                size = DataLayout(module).extent(first_type(code[keywords.end() :]))
            except Malformed as fault:
                raise module.error(id, f"malformed push constants: {fault}") from None
            yield PushConstantGlobal(id, unspell(name), size, id in shader.live)
