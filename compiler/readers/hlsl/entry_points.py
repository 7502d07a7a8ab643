"""Finds the entry points of a shader, and the stage that each is for."""

import os
import re
from typing import NamedTuple

from ...errors import NoEntryPoint
from ...model.options import Options
from ...model.profile import PIPELINE_TYPES, asked_shader_type
from ...prose import listed
from .parsing.symbols import Function
from .parsing.unit import Unit

_BY_ATTRIBUTE = {
    "outputtopology numthreads": "mesh",
    "numthreads": "compute",
    "maxvertexcount": "geometry",
    "patchconstantfunc": "hull",
    "domain": "domain",
}
_BY_OUTPUT = {"sv_target": "pixel", "sv_depth": "pixel", "sv_position": "vertex"}
_BY_INPUT = {"sv_vertexid": "vertex", "sv_position": "pixel", "sv_isfrontface": "pixel"}
_NAME_HINTS = {
    "vertex": "vs vert vertex",
    "pixel": "ps frag pixel",
    "compute": "cs comp",
    "geometry": "gs geom",
    "hull": "hs tesc",
    "domain": "ds tese",
}
_BY_NAME = {word: type for type, words in _NAME_HINTS.items() for word in words.split()}


class EntryFunction(NamedTuple):
    function: Function
    shader_type: str
    """The type is empty for a function that a library exports."""


def find_entries(unit: Unit, file: str, options: Options) -> tuple[list[EntryFunction], str]:
    """Return the entry points, and the type of the whole shader, which may be `library`."""
    asked = asked_shader_type(file, options)
    declared = (EntryFunction(defined, _declared_type(defined)) for defined in unit.functions)
    library = [
        entry for entry in declared if entry.shader_type or _is_exported(entry.function, options)
    ]
    if asked == "library" and (library or not options.entry):
        named = [entry for entry in library if entry.function.name == options.entry]
        return named or library or _main_of_library(unit, file), asked
    function = _named(unit, options.entry or "main")
    if function is None and not options.entry:
        candidates = _candidates(unit)
        if len(candidates) == 1:
            (function,) = candidates
        elif library and all(entry.shader_type not in PIPELINE_TYPES for entry in library):
            return library, "library"
    if function is None:
        raise _no_entry_point(unit, file, options.entry or "main")
    type = _declared_type(function) or asked or _inferred_type(unit, function, file)
    return [EntryFunction(function, type)], type if type in PIPELINE_TYPES else "library"


def type_by_name(file: str, entry: str) -> str | None:
    """Return the shader type that a name such as `SkyPS` or `sky.frag.hlsl` suggests."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", f"{os.path.basename(file)} {entry}")
    return next(
        (_BY_NAME[word] for word in map(str.lower, reversed(words)) if word in _BY_NAME), None
    )


def _named(unit: Unit, name: str) -> Function | None:
    """Return the definition of the function with a name such as `main` or `sky::main`."""
    overloads = unit.scope.find(name.split("::"))
    if not isinstance(overloads, list):
        return None
    return next((function for function in overloads if function.body is not None), None)


def _is_exported(function: Function, options: Options) -> bool:
    """Say whether a library exports a function. `lib_6_x` exports all that are not static."""
    is_plain = function.this is None and not function.template_parameters
    is_offline = options.profile == "lib_6_x" and is_plain and "static" not in function.qualifiers
    return is_offline or "export" in function.qualifiers


def _main_of_library(unit: Unit, file: str) -> list[EntryFunction]:
    main = _named(unit, "main")
    return [EntryFunction(main, _inferred_type(unit, main, file))] if main else []


def _declared_type(function: Function) -> str:
    """Return the stage that `[shader("...")]` names, or an empty string."""
    if "shader" not in function.attributes:
        return ""
    name = next(iter(function.attributes["shader"]), "")
    return name if isinstance(name, str) and name.isalpha() and name.isascii() else ""


def _candidates(unit: Unit) -> list[Function]:
    """Return the functions that look like entry points.

    An output semantic counts only if no other function names the function.
    """
    texts = unit.tokens.texts
    named = {
        text
        for function in unit.functions
        if function.body
        for text in texts[function.body.start : function.body.stop]
    }

    def is_candidate(function: Function) -> bool:
        if _declared_type(function) or _type_by_attributes(function):
            return True
        if function.name in named:
            return False
        return not _BY_OUTPUT.keys().isdisjoint(_semantics(function, of_outputs=True))

    return list(filter(is_candidate, unit.functions))


def _no_entry_point(unit: Unit, file: str, name: str) -> NoEntryPoint:
    candidates = tuple(dict.fromkeys(candidate.name for candidate in _candidates(unit)))
    message = f"there is no entry point '{name}' in it"
    if candidates:
        message += f"; name one with -E: it has {listed(candidates, 20)}"
    else:
        message += ", nor a function that looks like one; name one with -E"
    error = NoEntryPoint(file, message)
    error.candidates = candidates
    return error


def _type_by_attributes(function: Function) -> str | None:
    present = function.attributes.keys()
    return next(
        (type for names, type in _BY_ATTRIBUTE.items() if present >= set(names.split())), None
    )


def _inferred_type(unit: Unit, function: Function, file: str) -> str:
    """Guess the stage of an entry point from its attributes, its semantics and its name."""
    type = _type_by_attributes(function)
    if type == "compute" and function.body:
        body = unit.tokens.texts[function.body.start : function.body.stop]
        return "amplification" if "DispatchMesh" in body else type
    outputs, inputs = _semantics(function, of_outputs=True), _semantics(function, of_outputs=False)
    clues = (
        type,
        *(_BY_OUTPUT.get(name) for name in outputs),
        type_by_name(file, function.name),
        *(_BY_INPUT.get(name) for name in inputs),
        "vertex" if outputs else "compute",
    )
    return next(filter(None, clues))


def _semantics(function: Function, of_outputs: bool) -> list[str]:
    """Return the semantics of a function's outputs or inputs, without their numbers."""
    semantics = [
        (parameter.semantic, parameter.type)
        for parameter in function.parameters
        if parameter.is_output == of_outputs
    ]
    if of_outputs:
        semantics.append((function.semantic, function.returns))
    seen = set()
    for _, type in semantics:
        if type.struct not in seen:
            seen.add(type.struct)
            semantics += [(field.semantic, field_type) for field, field_type in type.fields()]
    return [re.sub(r"(?<=sv_depth).*|\d+$", "", name) for name, _ in semantics if name]
