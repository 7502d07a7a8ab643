"""Lists the macros that are defined before a shader is read."""

from ....model.options import Options
from ....model.profile import model_macros, parse_profile
from ....model.triple import Triple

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


def predefined(options: Options, triple: Triple) -> dict[str, str]:
    """Return the compiler's macros, and the macros of -D, which override the compiler's."""
    macros = {"__clang__": 1}
    macros |= {f"__SHADER_STAGE_{name.upper()}": n for name, n in _STAGE_NUMBERS.items()}
    macros[STAGE_MACRO] = _STAGE_NUMBERS[triple.shader_type]
    macros |= options.hlsl_compiler.predefined_macros(options, triple)
    if options.dxc.has_16bit_types:
        macros["__HLSL_ENABLE_16_BIT"] = 1
    return {name: str(value) for name, value in macros.items()} | user_defined(options)


def user_defined(options: Options) -> dict[str, str]:
    """Return the macros of -D, and the shader model of -T, which clang leaves out for SPIR-V."""
    profile = parse_profile(options.profile) if options.profile else None
    model = model_macros(profile.model) if profile else {}
    macros = {name: str(value) for name, value in model.items()}
    for name, equals, value in (define.partition("=") for define in options.defines):
        macros[name] = value if equals else "1"
    return macros
