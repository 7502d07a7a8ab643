"""The macros that a compiler defines before it reads a shader."""

from ....analysis.profile import parse_profile
from ....analysis.triple import Triple
from ....model.options import Compiler, Options
from ....model.target import DIRECTX, SPIRV

STAGE_MACRO = "__SHADER_TARGET_STAGE"
_STAGE_NUMBERS = {
    "pixel": 0,
    "vertex": 1,
    "geometry": 2,
    "hull": 3,
    "domain": 4,
    "compute": 5,
    "library": 6,
    "mesh": 13,
    "amplification": 14,
}
_CLANG = {"__hlsl_clang": 1, "__clang_major__": 23, "__HLSL_VERSION": 2028, "__HLSL_202x": 2028}
_DXC = {"__hlsl_dx_compiler": 1, "__DXC_VERSION_MAJOR": 1, "__DXC_VERSION_MINOR": 8}


def predefined(options: Options, triple: Triple) -> dict[str, str]:
    """The compiler's own, and then those of -D."""
    macros = {"__clang__": 1}
    macros |= {f"__SHADER_STAGE_{name.upper()}": n for name, n in _STAGE_NUMBERS.items()}
    macros[STAGE_MACRO] = _STAGE_NUMBERS[triple.shader_type]
    if options.compiler == Compiler.DXC:
        macros |= _DXC | {"__HLSL_VERSION": options.dxc.hlsl_version}
    else:
        macros |= _CLANG
    if triple.target == SPIRV:
        macros["__spirv__"] = 1
    if triple.target == SPIRV and options.compiler != Compiler.DXC:
        macros["__SPIRV__"] = 1
    if options.dxc.has_16bit_types:
        macros["__HLSL_ENABLE_16_BIT"] = 1
    if triple.target == DIRECTX or options.compiler == Compiler.DXC:
        macros |= _model_macros(triple.shader_model)
    return {name: str(value) for name, value in macros.items()} | user_defined(options)


def user_defined(options: Options) -> dict[str, str]:
    """Those of -D, and of -T, which clang leaves out for SPIR-V."""
    profile = parse_profile(options.profile) if options.profile else None
    model = _model_macros(profile.model) if profile else {}
    macros = {name: str(value) for name, value in model.items()}
    for name, equals, value in (define.partition("=") for define in options.defines):
        macros[name] = value if equals else "1"
    return macros


def _model_macros(model: tuple[int, int]) -> dict[str, int]:
    return {"__SHADER_TARGET_MAJOR": model[0], "__SHADER_TARGET_MINOR": model[1]}
