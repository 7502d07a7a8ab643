"""The record of DXC."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.compiler import Backend, CommandLine, Compiler
from ...model.options import Options
from ...model.profile import model_macros
from ...model.target import DIRECTX, SPIRV, Target
from ...model.triple import Triple
from .command_line import names_an_output, split_dxc_flags

if TYPE_CHECKING:
    from ...readers.hlsl.outline import Outline
    from ...readers.hlsl.writing.requests import Requests
    from ...trace import Trace
    from ...verify.verdict import Part

_MACROS = {
    "__hlsl_dx_compiler": 1,
    "__DXC_VERSION_MAJOR": 1,
    "__DXC_VERSION_MINOR": 9,
    "__DXC_VERSION_RELEASE": 2602,
    "__DXC_VERSION_COMMITS": 17,
}
"""The version is that of the release against which these rules are tested."""


def _predefined_macros(options: Options, triple: Triple) -> dict[str, int]:
    macros = _MACROS | {"__HLSL_VERSION": options.dxc.hlsl_version}
    if triple.target == SPIRV:
        major, minor = options.dxc.spirv_version
        macros |= {
            "__spirv__": 1,
            "__SPIRV_MAJOR_VERSION__": major,
            "__SPIRV_MINOR_VERSION__": minor,
        }
    return macros | model_macros(triple.shader_model)


def _request_handles(outline: Outline, target: Target) -> Requests:
    from .requests import request_handles

    return request_handles(outline, target)


def _spirv_backend() -> Backend:
    from .lowering import lower_dxc
    from .vulkan import DxcVulkan

    return Backend(DxcVulkan, lower_dxc)


def _directx_backend() -> Backend:
    from .directx import DxcDirectX
    from .lowering import lower_dxc

    return Backend(DxcDirectX, lower_dxc)


def _verify(trace: Trace, may_run_compiler: bool) -> Iterator[Part]:
    from .verify import verify_with_dxc

    return verify_with_dxc(trace, may_run_compiler)


DXC = Compiler(
    name="dxc",
    title="DXC",
    rules_title="DXC",
    default_target=DIRECTX,
    command_line=CommandLine(split_dxc_flags, names_an_output),
    predefined_macros=_predefined_macros,
    takes_vulkan_flags=True,
    heeds_counter_binding=True,
    compile_hlsl=None,
    request_handles=_request_handles,
    numbers_from_annotations=True,
    keeps_uncalled_functions=False,
    keeps_unused_heap_handles=(SPIRV,),
    backends={SPIRV: _spirv_backend, DIRECTX: _directx_backend},
    verify=_verify,
)
