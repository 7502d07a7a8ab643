"""Expands macros by the rules of C, in the order in which clang applies them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from ....limits import MACRO_DEPTH, MACRO_TOKENS
from ....prose import counted
from .definitions import BodyPart, Macro, PartKind
from .lexing import BodyToken, CodeStretch, PreprocessingError, Token, spell, token_texts
from .passage import Extent, MacroCall, Passage

ComputeBuiltin = Callable[[Token, list[Token]], str]
"""This takes a use of a macro such as `__LINE__` and its argument, and gives one token's text."""

_CHARACTERS_PER_TOKEN = 16
"""A long token that `#` or `##` makes counts as several toward `MACRO_TOKENS`."""
_NEEDS_ESCAPE = re.compile(r'["\\]')


class _FileReader:
    """Reads a file's code. Only a macro's arguments go on past the next directive."""

    def __init__(self, code: CodeStretch, later_code: Iterator[CodeStretch]):
        self.lexed = code.lexed
        self.index = 0
        self._later_code = later_code

    def peek(self) -> str:
        return self.lexed.texts[self.index] if self.index < len(self.lexed.texts) else ""

    def take(self) -> Token | None:
        if self.index == len(self.lexed.texts):
            if (code := next(self._later_code, None)) is None:
                return None
            self.lexed, self.index = code.lexed, 0
        self.index += 1
        return self.lexed.token(self.index - 1)


class _Stream:
    """Holds the tokens that wait to be scanned for macros. The rest of the file follows them."""

    def __init__(self, tokens: Sequence[Token], expanding: set[str], file: _FileReader | None):
        self._waiting: list[Token | str] = [*reversed(tokens)]
        """The next token is the last. A string marks where that macro's replacement ends."""
        self._expanding = expanding
        self._file = file

    def push(self, macro: str, replacement: Sequence[Token]) -> None:
        self._expanding.add(macro)
        self._waiting.append(macro)
        self._waiting += reversed(replacement)

    def take_waiting(self) -> Token | None:
        while self._waiting:
            if not isinstance(token := self._waiting.pop(), str):
                return token
            self._expanding.discard(token)
        return None

    def take(self) -> Token | None:
        return self.take_waiting() or (self._file.take() if self._file else None)

    def peek(self) -> str:
        for token in reversed(self._waiting):
            if not isinstance(token, str):
                return token.text
        return self._file.peek() if self._file else ""


class _Use:
    """One use of a macro, with its arguments as they were written and as they expand."""

    def __init__(self, macro: Macro, name: Token):
        self.macro = macro
        self.name = name
        self.start, self.end = name.start, name.end
        self.arguments: dict[str, list[Token]] = {}
        self.expanded_arguments: dict[str, list[Token]] = {}
        self.omits_variadic = False

    @property
    def variadic_parameter(self) -> str | None:
        parameters = self.macro.parameters
        return parameters[-1] if parameters and self.macro.is_variadic else None

    def produce(self, text: str, follows_space: bool, origin: BodyToken) -> Token:
        return Token(text, self.start, self.end, follows_space, origin)


class Expander:
    """Expands the macros of one shader, and counts the work against the limits."""

    def __init__(self, macros: Mapping[str, Macro], compute_builtin: ComputeBuiltin):
        self.consulted: set[str] = set()
        """The expander adds each name that it looks up, whether or not that is a macro."""
        self.cost = 0
        """The number of tokens that count toward `MACRO_TOKENS` so far."""
        self._macros = macros
        self._compute_builtin = compute_builtin
        self._expanding: set[str] = set()
        self._argument_depth = 0
        self._calls: list[MacroCall] = []

    def expand_code(self, code: CodeStretch, later_code: Iterator[CodeStretch]) -> Passage:
        """Expand the code. `later_code` is read only while a macro's arguments are not closed."""
        passage, file, macros = Passage(), _FileReader(code, later_code), self._macros
        while file.peek():
            texts, first = file.lexed.texts, file.index
            uses = (index for index in range(first, len(texts)) if texts[index] in macros)
            file.index = next(uses, len(texts))
            passage.add_written(file.lexed, first, file.index)
            self.consulted.update(texts[first : file.index])
            if file.peek() and (name := file.take()):
                self._calls = []
                passage.add_expansion(self.expand([name], file), self._calls)
        passage.finish()
        return passage

    def expand(
        self, tokens: Sequence[Token], file: _FileReader | None = None, is_condition: bool = False
    ) -> list[Token]:
        """Expand the tokens fully. In a condition, `defined NAME` becomes 1 or 0."""
        stream, expanded = _Stream(tokens, self._expanding, file), []
        while token := stream.take_waiting():
            self.consulted.add(token.text)
            macro = self._macros.get(token.text)
            if is_condition and token.text == "defined":
                expanded.append(self._read_defined(token, stream))
            elif macro is None or token.is_final:
                expanded.append(token)
            elif macro.name in self._expanding:
                expanded.append(token._replace(is_final=True))
            elif macro.parameters is None or stream.peek() == "(":
                stream.push(macro.name, self._replace(_Use(macro, token), stream))
            else:
                expanded.append(token)
        return expanded

    def _read_defined(self, keyword: Token, stream: _Stream) -> Token:
        operand = [stream.take() for _ in range(3 if stream.peek() == "(" else 1)]
        match [token.text if token else "" for token in operand]:
            case [name] | ["(", name, ")"] if name.isidentifier():
                self.consulted.add(name)
                return keyword._replace(text="1" if name in self._macros else "0")
        raise PreprocessingError(keyword.start, "'defined' needs the name of a macro")

    def _replace(self, use: _Use, stream: _Stream) -> list[Token]:
        """Return what one use of a macro is replaced by, before that is scanned again."""
        if len(self._expanding) + self._argument_depth >= MACRO_DEPTH:
            message = f"macros are nested more than {MACRO_DEPTH} deep, which is the limit"
            raise PreprocessingError(use.start, message)
        self._spend(use, 1)
        if use.macro.parameters is not None:
            self._read_arguments(use, use.macro.parameters, stream)
        if use.macro.body is None:
            return [self._builtin(use)]
        return _with_space(self._substitute(use, use.macro.body), use.name.follows_space)

    def _builtin(self, use: _Use) -> Token:
        """Compute a macro such as `__has_include`, which may expand its argument but not itself."""
        self._expanding.add(use.macro.name)
        text = self._compute_builtin(use.name, next(iter(use.arguments.values()), []))
        return use.produce(text, use.name.follows_space, BodyToken(use.macro.name, 0))

    def _read_arguments(self, use: _Use, parameters: Sequence[str], stream: _Stream) -> None:
        opener, depth = stream.take(), 0
        arguments: list[list[Token]] = [[]]
        while (token := stream.take()) and (depth or token.text != ")"):
            self._spend(use, 1)
            depth += (token.text == "(") - (token.text == ")")
            takes_commas = use.macro.is_variadic and len(arguments) == len(parameters)
            if token.text == "," and not depth and not takes_commas:
                arguments.append([])
            else:
                arguments[-1].append(token)
        if opener is None or token is None:
            message = f"the '(' after the macro {use.macro.name} is not closed"
            raise PreprocessingError(use.start, message)
        use.start, use.end = _extent_of([use.name, opener, token])
        if opener.produced_by is None:
            extents = [_extent_of(argument) for argument in arguments if argument]
            self._calls.append(MacroCall(Extent(use.start, use.end), extents))
        if use.macro.is_variadic and len(arguments) == len(parameters) - 1:
            arguments.append([])
            use.omits_variadic = True
        elif use.macro.is_variadic and arguments == [[]]:
            use.omits_variadic = True
        if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
            wanted = counted(len(parameters) - use.macro.is_variadic, "argument")
            message = f"the macro {use.macro.name} takes {wanted}, and is given {len(arguments)}"
            raise PreprocessingError(use.start, message)
        use.arguments = dict(zip(parameters, arguments, strict=False))

    def _substitute(self, use: _Use, parts: Sequence[BodyPart]) -> list[Token]:
        replacement: list[Token] = []
        has_left_operand = False
        for part in parts:
            tokens = self._tokens_for(use, part)
            self._spend(use, len(tokens) or 1)
            if not (part.is_pasted and has_left_operand):
                has_left_operand = bool(tokens)
            elif replacement[-1].text == "," and part.text == use.variadic_parameter:
                # `, ## __VA_ARGS__` pastes nothing. It drops the comma if the argument is omitted.
                if use.omits_variadic:
                    replacement.pop()
                    has_left_operand = False
            elif tokens:
                tokens = self._paste(use, part, replacement.pop(), tokens[0]) + tokens[1:]
            replacement += tokens
        return replacement

    def _tokens_for(self, use: _Use, part: BodyPart) -> list[Token]:
        match part.kind:
            case PartKind.TOKEN:
                return [use.produce(part.text, part.follows_space, part.origin)]
            case PartKind.ARGUMENT:
                return _with_space(self._expanded_argument(use, part.text), part.follows_space)
            case PartKind.RAW_ARGUMENT:
                return _with_space(use.arguments[part.text], part.follows_space)
            case PartKind.STRING:
                text = _stringify(use.arguments[part.text])
                self._spend(use, len(text) // _CHARACTERS_PER_TOKEN)
                return [use.produce(text, part.follows_space, part.origin)]
            case PartKind.OPTIONAL:
                is_wanted = self._expanded_argument(use, use.variadic_parameter or "")
                return self._substitute(use, part.optional_parts) if is_wanted else []

    def _expanded_argument(self, use: _Use, parameter: str) -> list[Token]:
        if parameter not in use.expanded_arguments:
            self._argument_depth += 1
            use.expanded_arguments[parameter] = self.expand(use.arguments[parameter])
            self._argument_depth -= 1
        return use.expanded_arguments[parameter]

    def _paste(self, use: _Use, part: BodyPart, left: Token, right: Token) -> list[Token]:
        """Join two tokens. If they do not form one token, they stay apart, as in FXC."""
        joined = left.text + right.text
        self._spend(use, len(joined) // _CHARACTERS_PER_TOKEN)
        tokens = [use.produce(text, False, part.origin) for text in token_texts(joined)]
        return _with_space(tokens, left.follows_space)

    def _spend(self, use: _Use, token_count: int) -> None:
        self.cost += token_count
        if self.cost > MACRO_TOKENS:
            message = f"macros expand to more than {MACRO_TOKENS:,} tokens, the limit"
            raise PreprocessingError(use.start, message)

    def can_afford(self, token_count: int) -> bool:
        return self.cost + token_count <= MACRO_TOKENS


def _extent_of(tokens: Sequence[Token]) -> Extent:
    return Extent(min(token.start for token in tokens), max(token.end for token in tokens))


def _with_space(tokens: list[Token], follows_space: bool) -> list[Token]:
    """Return the tokens, with the white space of what they replace before the first."""
    if not tokens or tokens[0].follows_space == follows_space:
        return tokens
    return [tokens[0]._replace(follows_space=follows_space), *tokens[1:]]


def _stringify(tokens: Sequence[Token]) -> str:
    escaped = [
        token._replace(text=_NEEDS_ESCAPE.sub(r"\\\g<0>", token.text))
        if token.text[0] in "\"'"
        else token
        for token in tokens
    ]
    return f'"{spell(escaped)}"'
