"""A profile such as `ps_6_6`, and the triple that HLSL is compiled for."""

import re
from typing import NamedTuple

from ..errors import InputError
from .options import Options
from .target import DIRECTX
from .triple import Triple, given_triple

_SHADER_TYPES = {
    "cs": "compute",
    "vs": "vertex",
    "ps": "pixel",
    "gs": "geometry",
    "hs": "hull",
    "ds": "domain",
    "ms": "mesh",
    "as": "amplification",
    "lib": "library",
}
PIPELINE_TYPES = frozenset(_SHADER_TYPES.values()) - {"library"}
_PROFILE = re.compile(rf"({'|'.join(_SHADER_TYPES)})_(\d)_(\d{{1,3}}|x)")


class Profile(NamedTuple):
    shader_type: str
    model: tuple[int, int]


def parse_profile(text: str) -> Profile | None:
    match = _PROFILE.fullmatch(text)
    if match is None:
        return None
    return Profile(_SHADER_TYPES[match[1]], (int(match[2]), int(match[3].replace("x", "9"))))


def spell_profile(triple: Triple) -> str:
    prefix = next(key for key, type in _SHADER_TYPES.items() if type == triple.shader_type)
    return "{}_{}_{}".format(prefix, *triple.shader_model)


def _profile(file: str, options: Options) -> Profile | None:
    profile = parse_profile(options.profile or "")
    if options.profile and profile is None:
        raise InputError(file, f"-T {options.profile} is not a profile such as cs_6_6 or ps_6_0")
    return profile


def asked_shader_type(file: str, options: Options) -> str | None:
    """Return the shader type that -T names, or else the one that --triple names."""
    if profile := _profile(file, options):
        return profile.shader_type
    type = Triple(options.triple or "").shader_type
    return type if type in _SHADER_TYPES.values() else None


def hlsl_triple(file: str, shader_type: str, options: Options) -> Triple:
    """Return the triple to compile HLSL for. `shader_type` applies if the options name no type."""
    default = "dxil" if options.prefers_directx else "spirv"
    given, profile = given_triple(options.triple or default, file), _profile(file, options)
    asked = asked_shader_type(file, options)
    if asked and not profile:
        return given
    if given.target == DIRECTX:
        major, minor = profile.model if profile else given.shader_model
        return Triple(f"dxil-pc-shadermodel{major}.{minor}-{asked or shader_type}")
    versions = re.match(r"spirv[\d.]*-\w+-vulkan[\d.]*", given.text)
    environment = versions[0] if versions else "spirv1.6-unknown-vulkan1.3"
    return Triple(f"{environment}-{asked or shader_type}")


def model_macros(model: tuple[int, int]) -> dict[str, int]:
    """Return the macros that tell a shader its shader model."""
    return {"__SHADER_TARGET_MAJOR": model[0], "__SHADER_TARGET_MINOR": model[1]}
