"""Recognizes shader text that bindscope does not read, and says how to compile it."""

import os
import re

from ..shell import command_line
from .file import STDIN, InputFile

GLSL_STAGES = (
    *(".vert", ".frag", ".comp", ".geom", ".tesc", ".tese", ".mesh", ".task"),
    *(".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"),
)
_GLSL = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*version[ \t]+\d{3}\b")
_GLSL_WORDS = re.compile(
    rb"\blayout\s*\(\s*(?:location|binding|set|local_size|push_constant)|\bgl_"
)
_HLSL_WORDS = re.compile(rb"(?i):\s*(?:SV_|register\s*\()|\[\[\s*vk::|\[\s*shader\s*\(")
_COMMENT = re.compile(rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_ASSEMBLY = re.compile(rb"(?m)^[ \t]*Op(?:Capability|MemoryModel|EntryPoint)[ \t]+[A-Z]")


def how_to_compile(file: InputFile) -> str:
    """Return advice with a command if the file is GLSL or SPIR-V assembly, and else an empty
    string.
    """
    source = "FILE" if file.name == STDIN else file.name
    source = f"./{source}" if source.startswith("-") else source
    stem, suffix = os.path.splitext(source)
    if suffix == ".spvasm" or _ASSEMBLY.search(file.data):
        output = f"{stem if suffix == '.spvasm' else source}.spv"
        command = command_line(["spirv-as", source, "-o", output])
        return f"this is SPIR-V assembly; assemble it, and open the binary: `{command}`"
    # HLSL is often named after its stage too, so such a name alone says nothing.
    code = _COMMENT.sub(b"", file.data)
    is_named = suffix in GLSL_STAGES and _GLSL_WORDS.search(code) and not _HLSL_WORDS.search(code)
    if suffix == ".glsl" or is_named or _GLSL.search(code):
        has_stage = source.removesuffix(".glsl").endswith(GLSL_STAGES)
        stage = [] if has_stage else ["-S", "STAGE"]
        command = command_line(["glslang", "-V", *stage, source, "-o", f"{source}.spv"])
        return f"this is GLSL; compile it, and open the binary: `{command}`"
    return ""
