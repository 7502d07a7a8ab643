"""The record of clang, whose rules are also the rules for any LLVM IR."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ...model.compiler import Backend, Compiler
from ...model.options import Options
from ...model.profile import model_macros
from ...model.target import DIRECTX, SPIRV, Target
from ...model.triple import Triple

if TYPE_CHECKING:
    from ...model.program import Program
    from ...model.resource import Resource
    from ...model.step import Step
    from ...readers.file import InputFile, Progress
    from ...readers.hlsl.outline import Outline
    from ...readers.hlsl.writing.requests import Requests
    from ...readers.llvm.program import ProgramIr
    from ...trace import Trace
    from ...verify.verdict import Part

_MACROS = {"__hlsl_clang": 1, "__clang_major__": 23, "__HLSL_VERSION": 2028, "__HLSL_202x": 2028}


def _predefined_macros(options: Options, triple: Triple) -> dict[str, int]:
    if triple.target == SPIRV:
        return _MACROS | {"__spirv__": 1, "__SPIRV__": 1}
    return _MACROS | model_macros(triple.shader_model)


def _compile_hlsl(
    file: InputFile, options: Options, progress: Progress, outline: Outline | None
) -> Program:
    from ...readers.hlsl.compiled import compile_with_clang

    return compile_with_clang(file, options, progress, outline)


def _request_handles(outline: Outline, target: Target) -> Requests:
    from .requests import request_handles

    return request_handles(outline, target)


def _spirv_backend() -> Backend:
    from ...lowering.spirv.legalize import lower_spirv
    from .vulkan import LlvmVulkan

    return Backend(LlvmVulkan, lower_spirv, _select_for_spirv)


def _select_for_spirv(ir: ProgramIr, resources: Mapping[int, Resource]) -> Iterator[Step]:
    from ...lowering.spirv.variables import select

    return select(ir, resources)


def _directx_backend() -> Backend:
    from ...lowering.directx.legalize import lower_directx
    from .directx import LlvmDirectX

    return Backend(LlvmDirectX, lower_directx)


def _verify(trace: Trace, may_run_compiler: bool) -> Iterator[Part]:
    from .verify import verify_with_llvm

    return verify_with_llvm(trace, may_run_compiler)


CLANG = Compiler(
    name="clang",
    title="clang",
    rules_title="LLVM",
    default_target=SPIRV,
    command_line=None,
    predefined_macros=_predefined_macros,
    takes_vulkan_flags=False,
    heeds_counter_binding=False,
    compile_hlsl=_compile_hlsl,
    request_handles=_request_handles,
    numbers_from_annotations=False,
    keeps_uncalled_functions=True,
    keeps_unused_heap_handles=(),
    backends={SPIRV: _spirv_backend, DIRECTX: _directx_backend},
    verify=_verify,
)
