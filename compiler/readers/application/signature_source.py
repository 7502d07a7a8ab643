"""Finds the text of a root signature in source: in string literals, behind macros, or bare."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...errors import InputError
from ...model.application import Application
from ...model.options import Options
from ...model.span import Span
from ...prose import listed
from ..file import InputFile
from ..hlsl.parse import ParsedSource, guess_triple, new_preprocessor
from ..hlsl.parsing.symbols import Function
from ..hlsl.source.lexing import Directive
from ..hlsl.source.preprocess import Preprocessor
from ..hlsl.source.text import SourceFile
from ..hlsl.source.tokens import Tokens
from .signature_text import parse_signature
from .signature_tokens import TextPiece

_LITERAL = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
_SIGNATURE_DEFINITION = re.compile(
    r'(?i)#\s*define\s+(\w+)\s+"\s*(?:Root|CBV|SRV|UAV|Descriptor|Static|")'
)


def signature_of_entry(source: ParsedSource, function: Function, options: Options) -> Application:
    """Return the signature of `-rootsig-define`, or else that of the function's attribute."""
    if macro := options.dxc.signature_macro:
        return _signature_of_macro(source.preprocessor, macro, options, is_global=True)
    tokens = source.unit.tokens
    opener = dict(function.attributes.openers).get("rootsignature")
    inside = range(opener + 1, tokens.closer(opener)) if opener else range(0)
    used_at = tokens.span(inside[0], inside[-1]) if inside else tokens.span(function.at)
    if stray := next((at for at in inside if not tokens.texts[at].startswith('"')), None):
        message = f"in the root signature: expected a string, found '{tokens.texts[stray]}'"
        raise tokens.error(stray, message)
    return _parse(list(_literals(tokens, inside)), used_at, options, is_global=True)


def read_signature_file(file: InputFile, macro: str, options: Options) -> Application:
    """Read a header that defines the signature as a macro, or a file that is only the signature."""
    source = SourceFile(file)
    if macro or any(isinstance(section, Directive) for section in source.sections()):
        preprocessor = new_preprocessor(options, guess_triple(file.name, options))
        macro = macro or _only_macro(source)
        preprocessor.read(source)
        return _signature_of_macro(preprocessor, macro, options, is_global=False)
    text = source.source.without_comments
    if not text.strip():
        raise InputError(file.name, "there is no layout or root signature in it")
    literals = _LITERAL.finditer(text)
    pieces = [_piece(literal[0], source, literal.start()) for literal in literals]
    signature = _parse(
        pieces or [TextPiece(text, source)], source.span(0, 0), options, is_global=False
    )
    return replace(signature, files=[file.name])


def _only_macro(source: SourceFile) -> str:
    """Return the one macro of a header that looks like a root signature. Raises `InputError`."""
    definitions = _SIGNATURE_DEFINITION.findall(source.source.without_comments)
    names: list[str] = list(dict.fromkeys(definitions))
    if len(names) != 1:
        known = f"; it has {listed(names)}" if names else ""
        message = f"say which macro is the root signature, as FILE:MACRO{known}"
        raise InputError(source.name, message)
    return names[0]


def _signature_of_macro(
    preprocessor: Preprocessor, macro: str, options: Options, is_global: bool
) -> Application:
    main, tokens = preprocessor.files[0], preprocessor.expand_macro(macro)
    texts = tokens.texts[:-1]
    if not texts or not all(text.startswith('"') for text in texts):
        raise InputError(main.name, f"{macro} is not a macro that expands to a string")
    pieces = list(_literals(tokens, range(len(texts))))
    signature = _parse(pieces, main.span(0, 0), options, is_global)
    return replace(signature, files=list(dict.fromkeys(file.name for file in preprocessor.files)))


def _literals(tokens: Tokens, indices: range) -> Iterator[TextPiece]:
    for at in indices:
        file, offset = tokens.spelled_at(at) or (None, 0)
        yield _piece(tokens.texts[at], file, offset)


def _piece(literal: str, file: SourceFile | None, offset: int) -> TextPiece:
    """Return a literal's contents. An escape for white space becomes as many spaces."""
    return TextPiece(re.sub(r"\\[nrt]", "  ", literal[1:-1]), file, offset + 1)


def _parse(
    pieces: Sequence[TextPiece], used_at: Span, options: Options, is_global: bool
) -> Application:
    has_flags = not any(word.endswith("rootsig_1_0") for word in options.dxc.words)
    return parse_signature(pieces, used_at, is_global, has_flags)
