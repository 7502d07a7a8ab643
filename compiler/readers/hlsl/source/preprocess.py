"""Follows the directives of a shader and of its headers."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from ....errors import FlagError, InputError
from ....limits import HLSL_BYTES, INCLUDE_DEPTH, INCLUDES
from ....model.hlsl import Unread
from ...file import InputFile, read_file
from .definitions import macro_name
from .includes import find_include
from .lexing import CodeStretch, Directive, PreprocessingError, Token, spell
from .macro_table import MacroTable
from .passage import PRAGMA
from .text import TOO_LARGE, SourceFile
from .tokens import PlacedPassage, Tokens

_HEADER_NAME = re.compile(r'\s*(?:"([^"]+)"|<([^>]+)>)')
_PACK_MATRIX = re.compile(r"pack_matrix\s*\(\s*(row_major|column_major)\s*\)")
_PUSH_OR_POP = re.compile(r'(push|pop)_macro\s*\(\s*"(\w+)"\s*\)')
_LINE_OPERANDS = re.compile(r'([0-9]{1,10})\b\s*("[^"]*")?')
_OPENS_CONDITIONAL = ("if", "ifdef", "ifndef")
_CONTINUES_CONDITIONAL = ("elif", "elifdef", "elifndef", "else")


@dataclass
class _Conditional:
    """An `#if` whose `#endif` has not been reached yet."""

    start: int
    is_active: bool
    """Whether the current branch is compiled."""
    is_decided: bool
    """Whether the later branches are skipped, whatever their conditions are."""
    has_else: bool = False


@dataclass
class _OpenFile:
    file: SourceFile
    presumed_name: str
    """The string literal that `__FILE__` expands to."""
    line_shift: int = 0
    """What `#line` adds to `__LINE__`. Spans always have the true lines."""
    is_in_code: bool = False
    """Whether code is being expanded, so that a directive would be within a macro's arguments."""


class Preprocessor:
    """Reads one shader. `replaced` gives, by real path, headers to use instead of those on disk."""

    def __init__(
        self, macros: Mapping[str, str], folders: Sequence[str], replaced: Mapping[str, bytes]
    ):
        self.files: list[SourceFile] = []
        """The shader, and then each header as often as it was read."""
        self.unanswered: list[Unread] = []
        """A warning for each use of `__has_attribute` and the like."""
        self._macros = MacroTable(self._compute_builtin)
        self._folders, self._replaced = folders, replaced
        self._open: list[_OpenFile] = []
        self._passages: list[PlacedPassage] = []
        self._defining_files: dict[int, SourceFile] = {}
        self._token_count = self._byte_count = 0
        self._matrix_orders: list[tuple[int, str]] = []
        self._counter = count()
        self._real_path = cache(os.path.realpath)
        self._read_once: set[str] = set()
        self._guards: dict[str, str | None] = {}
        for name, value in macros.items():
            try:
                self._macros.predefine(name, value)
            except PreprocessingError as error:
                raise FlagError(f"-D {name}", str(error)) from None

    def run(self, main: SourceFile) -> Tokens:
        """Return the tokens of the shader and its headers. Raises `InputError`."""
        self.read(main)
        return Tokens(self._passages, main, self._matrix_orders, self._defining_files)

    def expand_macro(self, name: str) -> Tokens:
        """Return what a name would expand to at the end of the shader that has been read."""
        use = SourceFile(InputFile(self.files[0].name, name.encode()))
        self._open.append(_OpenFile(use, '""'))
        try:
            passage, macros = self._macros.expand_code(CodeStretch(name), iter(()))
        except PreprocessingError as error:
            raise InputError(use.name, str(error)) from None
        finally:
            self._open.pop()
        return Tokens([PlacedPassage(use, passage, macros)], use, [], self._defining_files)

    def has_consulted(self, name: str) -> bool:
        """Say whether a name was looked up as a macro. No other `-D` can change the tokens."""
        return any(name in names for names in self._macros.consulted)

    def read(self, file: SourceFile) -> None:
        """Follow the directives of a file, and expand its code. Raises `InputError`."""
        self.files.append(file)
        self._byte_count += len(file.data)
        self._open.append(current := _OpenFile(file, f'"{file.name}"'))
        active_code = self._active_code(file)
        try:
            for code in active_code:
                current.is_in_code = True
                passage, macros = self._macros.expand_code(code, active_code)
                current.is_in_code = False
                for index, pragma in passage.pragmas:
                    self._follow_pragma(pragma, self._token_count + index)
                self._passages.append(PlacedPassage(file, passage, macros))
                self._token_count += len(passage.texts)
        except PreprocessingError as error:
            raise file.error(error.offset, str(error)) from None
        self._guards[file.name] = file.source.guard
        self._open.pop()

    def _active_code(self, file: SourceFile) -> Iterator[CodeStretch]:
        """Yield the code that the conditionals let through, following each directive on the way."""
        conditionals: list[_Conditional] = []
        for section in file.sections():
            is_active = not conditionals or conditionals[-1].is_active
            if isinstance(section, CodeStretch):
                if is_active:
                    yield section
            elif section.name in _OPENS_CONDITIONAL:
                is_taken = is_active and self._holds(section)
                is_decided = is_taken or not is_active
                conditionals.append(_Conditional(section.start, is_taken, is_decided))
            elif section.name in _CONTINUES_CONDITIONAL or section.name == "endif":
                self._end_branch(section, conditionals)
            elif is_active:
                self._follow(section, file)
        if conditionals:
            raise PreprocessingError(conditionals[-1].start, "this #if is unterminated: no #endif")

    def _end_branch(self, directive: Directive, conditionals: list[_Conditional]) -> None:
        if not conditionals:
            raise PreprocessingError(directive.start, f"this #{directive.name} has no #if")
        conditional = conditionals[-1]
        if directive.name == "endif":
            conditionals.pop()
        elif conditional.has_else:
            raise PreprocessingError(directive.start, f"this #{directive.name} follows an #else")
        else:
            conditional.has_else = directive.name == "else"
            conditional.is_active = not conditional.is_decided and self._holds(directive)
            conditional.is_decided |= conditional.is_active

    def _holds(self, directive: Directive) -> bool:
        """Say whether the condition of an `#if`, an `#ifdef`, an `#else` or the like is true."""
        if not directive.name.endswith("def"):
            return directive.name == "else" or self._macros.is_true(directive)
        is_defined = self._macros.is_defined(macro_name(directive.operands, directive.name))
        return is_defined != directive.name.endswith("ndef")

    def _follow(self, directive: Directive, file: SourceFile) -> None:
        """Carry out a directive that is not a conditional."""
        name, operands, start = directive
        if name == "define":
            self._defining_files[id(self._macros.define(operands))] = file
        elif name == "undef":
            self._macros.undefine(macro_name(operands, name))
        elif name == "include":
            self._include(directive)
        elif name == "pragma":
            self._follow_pragma(operands.text.strip(), self._token_count)
        elif name == "line" or name.isdigit():
            self._set_line(directive)
        elif name == "error":
            message = file.source.joined[operands.start : operands.start + len(operands.text)]
            raise PreprocessingError(start, f"#error {' '.join(message.split())}".strip())
        elif name != "warning" and (name or operands.lexed.texts):
            word = name or operands.lexed.texts[0]
            raise PreprocessingError(start, f"#{word} is not a directive")

    def _follow_pragma(self, text: str, next_token: int) -> None:
        if text == "once":
            self._read_once.add(self._real_path(self._open[-1].file.name))
        elif packing := _PACK_MATRIX.match(text):
            self._matrix_orders.append((next_token, packing[1]))
        elif stacking := _PUSH_OR_POP.match(text):
            (self._macros.push if stacking[1] == "push" else self._macros.pop)(stacking[2])

    def _set_line(self, directive: Directive) -> None:
        operands = spell(self._macros.expand_operands(directive.operands.tokens()))
        match = _LINE_OPERANDS.match(f"{directive.name.removeprefix('line')} {operands}".strip())
        if match is None:
            raise PreprocessingError(directive.start, "#line needs the number of a line")
        current = self._open[-1]
        end = directive.operands.start + len(directive.operands.text)
        current.line_shift = int(match[1]) - current.file.source.position(end)[0] - 1
        current.presumed_name = match[2] or current.presumed_name

    def _include(self, directive: Directive) -> None:
        includer, start = self._open[-1], directive.start
        if includer.is_in_code:
            raise PreprocessingError(start, "an #include cannot stand in a macro's arguments")
        name = self._header_name(directive.operands, start)
        path = self._find_header(name)
        if path is None:
            message = f"cannot find the include '{name}'; name its folder with -I"
            raise PreprocessingError(start, message)
        guard = self._guards.get(path)
        if (guard and self._macros.is_defined(guard)) or self._real_path(path) in self._read_once:
            return
        data = self._replaced.get(self._real_path(path), self._replaced.get(path))
        header = read_file(path) if data is None else InputFile(path, data)
        if refusal := self._limit_passed_by(name, header):
            raise PreprocessingError(start, refusal)
        included_at = includer.file.included_at or includer.file.source.position(start)[0]
        self.read(SourceFile(header, included_at))

    def _limit_passed_by(self, name: str, header: InputFile) -> str | None:
        """Return the message for a limit that including the header would pass, if there is one."""
        if len(self._open) > INCLUDE_DEPTH:
            return (
                f"includes are nested more than {INCLUDE_DEPTH} deep; does '{name}' include itself?"
            )
        if len(self.files) > INCLUDES:
            return f"there are more than {INCLUDES:,} includes, which is the limit"
        return TOO_LARGE if self._byte_count + len(header.data) > HLSL_BYTES else None

    def _header_name(self, operands: CodeStretch, start: int) -> str:
        """Return the name in `"name"` or `<name>`, which a macro may expand to."""
        match = _HEADER_NAME.match(operands.text)
        if match is None:
            tokens = [token._replace(start=start, end=start + 1) for token in operands.tokens()]
            match = _HEADER_NAME.match(spell(self._macros.expand_operands(tokens)))
        if match is None:
            raise PreprocessingError(start, 'an include is written as "a file" or <a file>')
        return match[1] or match[2]

    def _find_header(self, name: str) -> str | None:
        if name in self._replaced:
            return name
        beside = [os.path.dirname(includer.file.name) for includer in reversed(self._open)]
        return find_include(name, [*beside, *self._folders])

    def _compute_builtin(self, name: Token, argument: list[Token]) -> str:
        current = self._open[-1]
        match name.text:
            case "__LINE__":
                return str(current.file.source.position(name.end - 1)[0] + current.line_shift)
            case "__FILE__":
                return current.presumed_name
            case "__COUNTER__":
                return str(next(self._counter))
            case "__has_include":
                header = self._header_name(CodeStretch(spell(argument)), name.start)
                return "1" if self._find_header(header) else "0"
            case "_Pragma":
                literal = spell(self._macros.expand_operands(argument))
                if not literal.startswith('"'):
                    raise PreprocessingError(name.start, "_Pragma needs a string in parentheses")
                return PRAGMA + re.sub(r'\\(["\\])', r"\1", literal[1:-1]).strip()
        return "1" if self._has_feature(name, spell(argument)) else "0"

    def _has_feature(self, test: Token, feature: str) -> bool:
        """Answer a test such as `__has_feature`, and warn if only the compiler could."""
        if test.text in ("__has_feature", "__has_extension"):
            return feature == "hlsl_vk_buffer_pointer" and self._macros.is_defined("__spirv__")
        if test.text != "__has_warning":
            span = self._open[-1].file.span(test.start, test.end)
            what = f"only the compiler can answer {test.text}({feature})"
            consequence = "it is taken as 0, so a resource may be missed"
            self.unanswered.append(Unread(span, what, consequence, may_hide=True))
        return False
