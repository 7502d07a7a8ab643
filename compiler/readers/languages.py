"""Tells which language a text is in, and says what to do with one that bindscope does not read."""

import codecs
import os
import re

from ..model.language import GLSL, HLSL, SLANG, Language
from ..shell import command_line
from .file import STDIN, InputFile

HLSL_SUFFIXES = (".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".compute")
GLSL_STAGES = {
    **{"vert": "vertex", "frag": "pixel", "comp": "compute", "geom": "geometry"},
    **{"tesc": "hull", "tese": "domain", "mesh": "mesh", "task": "amplification"},
    **{"rgen": "raygeneration", "rint": "intersection", "rahit": "anyhit"},
    **{"rchit": "closesthit", "rmiss": "miss", "rcall": "callable"},
}
"""For each of glslang's words for a stage, which are also its suffixes, the type of the shader."""
_OTHER_STAGE_WORDS = {
    **dict.fromkeys(("vs", "vsh", "vertex"), "vert"),
    **dict.fromkeys(("fs", "fsh", "ps", "fragment", "pixel"), "frag"),
    **dict.fromkeys(("cs", "compute"), "comp"),
    **dict.fromkeys(("gs", "geometry"), "geom"),
    **{"tesscontrol": "tesc", "tesseval": "tese"},
}

_COMMENT = re.compile(rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_IR_WORDS = (
    rb"(?m)^[ \t]*(?:(?:define|declare) [^\n=]*@|target (?:triple|datalayout)|source_filename "
    rb"|; ModuleID|attributes #|[@%!][^ \n]+ = (?!Op[A-Z]))"
)
_HLSL_WORDS = (
    rb"numthreads|(?i:\bSV_)\w|\[\[vk::|\[shader\(|\bfloat[234]\b|\bcbuffer\b|Buffer\s*<"
    rb"|\bregister\s*\(|#\s*include"
)
_ONLY_HLSL = rb"(?i):\s*(?:SV_|register\s*\()|\[\[\s*vk::|\[\s*shader\s*\("
_GLSL_VERSION = rb"(?m)^[ \t]*#[ \t]*version[ \t]+\d{3}\b"
_GLSL_WORDS = rb"\blayout\s*\(\s*(?:location|binding|set|local_size|push_constant)|\bgl_"
_SLANG_WORDS = rb"\bParameterBlock\s*<|(?m:^[ \t]*(?:import|module|implementing)[ \t]+[\w.]+;)"
_ASSEMBLY = rb"(?m)^[ \t]*Op(?:Capability|MemoryModel|EntryPoint)[ \t]+[A-Z]"

_FOREIGN = (
    ("WGSL", ".wgsl .wesl", rb"@group\s*\(|@(?:vertex|fragment|compute)\s+(?:fn\b|@)"),
    ("Metal", ".metal .msl", rb"<metal_stdlib>|\busing\s+namespace\s+metal\b"),
    ("Godot's shading language", ".gdshader .gdshaderinc", rb"(?m)^[ \t]*shader_type\s+\w+\s*;"),
    ("Unity's ShaderLab", ".shadergraph", rb'(?m)^[ \t]*Shader\s+"[^"\n]*"\s*\{'),
    ("bgfx's shading language", ".sc", rb"(?m)^\$(?:in|out)put\s|<bgfx_\w+\.sh>"),
    ("O3DE's AZSL", ".azsl .azsli", rb"(?m)^[ \t]*(?:partial\s+)?ShaderResourceGroup\s+\w"),
    ("Stride's SDSL", ".sdsl", None),
    ("CUDA", ".cu .cuh", rb"\b__global__\s"),
    ("OpenCL C", ".cl", rb"\b__kernel\s"),
    (
        "C or C++",
        ".c .cc .cpp .cxx .mm",
        rb"\bVk(?:Descriptor|PipelineLayout|PushConstant)|\bvk::Descriptor|\bCD3DX12_|\bID3D12"
        rb"|\bD3D12_(?:ROOT_PARAMETER|ROOT_SIGNATURE_DESC|DESCRIPTOR_RANGE)",
    ),
    ("Rust", ".rs", None),
    ("C#", ".csx", rb"(?m)^using\s+System\b"),
    ("Python", ".py", None),
)
"""Each language that people bring and bindscope does not read, with its suffixes and its words."""
_FOREIGN_BINARIES = {
    b"MTLB": "a Metal library",
    b"PK\x03\x04": "a ZIP archive",
    b"\x1f\x8b": "a gzip archive",
    b"\x7fELF": "an ELF program or library",
    b"MZ": "a Windows program or library",
    b"RDOC": "a RenderDoc capture",
    b"UnityFS": "a Unity asset bundle",
    b"LOMS": "SPIR-V that SMOL-V has compressed",
}
_WIDE_TEXT = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _without_comments(file: InputFile) -> bytes:
    return _COMMENT.sub(b"", file.data.removeprefix(codecs.BOM_UTF8))


def is_ir(file: InputFile) -> bool:
    """Say whether a file should be read as LLVM IR.

    An empty file, and text in a wrong encoding, go to the reader of IR, which says so.
    """
    if file.suffix in (*HLSL_SUFFIXES, ".slang"):
        return not file.data.strip()
    if file.suffix == ".ll" or not file.data.strip() or file.data.startswith(_WIDE_TEXT):
        return True
    if b"\0" in file.data:
        return False
    return re.search(_IR_WORDS, file.data.removeprefix(codecs.BOM_UTF8)) is not None


def language_of(file: InputFile) -> Language | None:
    """Return the shading language of a text, if it is one that bindscope reads."""
    if file.suffix in HLSL_SUFFIXES:
        return HLSL
    if file.suffix == ".slang":
        return SLANG
    code = _without_comments(file)
    if file.suffix == ".glsl" or re.match(_GLSL_VERSION, code.lstrip()):
        return GLSL
    if seems_to_be(file) or file.suffix == ".spvasm" or re.search(_ASSEMBLY, code):
        return None
    if re.search(_GLSL_VERSION, code):
        return GLSL
    # HLSL is often named after its stage too, so such a name alone says nothing.
    if glsl_stage(file) and re.search(_GLSL_WORDS, code) and not re.search(_ONLY_HLSL, code):
        return GLSL
    if not re.search(_HLSL_WORDS, file.data):
        return None
    return SLANG if re.search(_SLANG_WORDS, code) else HLSL


def glsl_stage(file: InputFile) -> str:
    """Return glslang's word for the stage that a file's name or its `#pragma` gives, if any."""
    pragmas = re.findall(rb"(?m)^[ \t]*#[ \t]*pragma[ \t]+shader_stage\s*\(\s*(\w+)", file.data)
    stages = (_stage_word(word.decode()) for word in pragmas)
    return next(filter(None, stages), stage_in_name(file.name))


def stage_in_name(path: str) -> str:
    """Return the stage with which a name such as `sky.frag.spv` or `sky_fs.glsl` ends, if any."""
    words = re.split(r"[-_.]", os.path.basename(path).lower())
    while words and words[-1] in ("glsl", "slang", "spv"):
        words.pop()
    return _stage_word(words[-1]) if words else ""


def _stage_word(word: str) -> str:
    return word if word in GLSL_STAGES else _OTHER_STAGE_WORDS.get(word, "")


def has_entry_point(file: InputFile) -> bool:
    """Say whether GLSL or Slang seems to be a shader, and not a header or a module."""
    return bool(re.search(rb"\bmain\s*\(|\[\s*(?:shader|numthreads)\s*\(", _without_comments(file)))


def seems_to_be(file: InputFile) -> str:
    """Return what a file seems to be, if it is known as something that bindscope does not read."""
    if b"\0" in file.data and not file.data.startswith(_WIDE_TEXT):
        kinds = (kind for magic, kind in _FOREIGN_BINARIES.items() if file.data.startswith(magic))
        return next(kinds, "a binary of an unknown kind")
    code = _without_comments(file)
    by_words = (name for name, _, words in _FOREIGN if words and re.search(words, code))
    by_suffix = (name for name, suffixes, _ in _FOREIGN if file.suffix in suffixes.split())
    return next(by_suffix, "") or next(by_words, "")


def why_not_a_shader(file: InputFile) -> str:
    """Say what a file seems to be, that bindscope does not read it, and what to do instead."""
    if file.suffix == ".spvasm" or re.search(_ASSEMBLY, file.data):
        source = "FILE" if file.name == STDIN else file.name
        source = f"./{source}" if source.startswith("-") else source
        command = command_line(["spirv-as", source, "-o", f"{source.removesuffix('.spvasm')}.spv"])
        return f"this is SPIR-V assembly; assemble it, and open the binary: `{command}`"
    kind = seems_to_be(file) or "text in a language other than HLSL, GLSL, Slang or LLVM IR"
    return (
        f"this seems to be {kind}, which bindscope does not read; open the compiled shader (SPIR-V"
        " or DXIL), or record the running application with `bindscope capture`"
    )


def why_not_a_layout(file: InputFile) -> str:
    """Return the refusal of a layout that is a program's code, or else an empty string."""
    signature = rb"(?i)\b(?:Root(?:Flags|Constants)|CBV|SRV|UAV|DescriptorTable|StaticSampler)\s*\("
    if re.search(signature, file.data):
        return ""
    kind = seems_to_be(file) or (
        "source code" if re.search(rb"[;{]", _without_comments(file)) else ""
    )
    if not kind:
        return ""
    return (
        f"this seems to be {kind}, which bindscope does not read as a layout; give a Vulkan layout"
        " in JSON or a root signature, or record the running application with `bindscope capture`"
    )
