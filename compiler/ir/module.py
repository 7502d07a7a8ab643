"""A module keeps the user's text as statements, and indexes the names that they define.

A statement's id is its position in two lists. `Module.statements` has the text as written, for
showing and editing. `Module.code` has the plain spelling, for analysing. Parameters have negative
ids.
"""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, compress, repeat
from typing import NamedTuple

from ..errors import InputError
from .calls import callee_of, operand_list
from .plain import alias_of, plain_statements, without_aliases
from .statements import split
from .tokens import (
    NAME,
    OPCODE,
    SPACE,
    TAIL,
    blank_comments,
    canonical,
    code_tokens,
    mentioned,
    open_brackets,
    references,
    skeleton,
    unescape,
)
from .types import Malformed, Type, first_type

_ENTITY = re.compile(
    rf"\s*+(?:(?P<name>[%@!$^]{NAME})\s*=|(?P<function>define|declare)\b"
    r'|attributes\s+(?P<group>#\d+)|target\s+(?P<key>triple|datalayout)\s*=\s*"(?P<value>[^"]*)"'
    r"|(?P<trivia>$)|[a-z])"
)
_LEAD = re.compile(rf"{SPACE}(%{NAME}(?={SPACE}=)|{NAME}:|\}}|define\b|declare\b|).*+\n")
_OPCODE = re.compile(rf"{SPACE}(?:%{NAME}{SPACE}={SPACE})?{TAIL}{OPCODE}.*+\n")
_PLAIN_STRING = re.compile(r'(@[.\w]+) = [a-z_ ]+\[\d+ x i8\] c"([^"\\]*)\\00"(?:, align 1)?\r?\n')
"""Matches the usual constant for a resource's name, which needs no further check."""
_STRING_CONSTANT = re.compile(r'\]\s*(?:c"([^"]*)"|zeroinitializer)')


class UsedNames(NamedTuple):
    """The names in a function's body, each as often as it is used."""

    values: list[int]
    """The ids of the function's own values that are mentioned."""
    others: list[str]
    """The names of everything else: globals, types, labels and metadata."""


class IrFunction:
    """A function that has a body. Its id is that of its `define` statement."""

    def __init__(self, id: int, name: str):
        self.id = id
        self.name = name
        self.end = id
        """The id of the function's closing brace."""
        self.text = ""
        """The function's body in plain spelling."""
        self.parameters: list[int] = []
        self.values: dict[str, int] = {}
        """The id of each parameter and of each instruction's result, by its name."""
        self.labels: dict[str, int] = {}

    @property
    def body(self) -> range:
        return range(self.id + 1, self.end)

    @cached_property
    def mentions(self) -> UsedNames:
        names = mentioned(self.text)
        values = list(map(self.values.get, names))
        others = [name for name, value in zip(names, values, strict=True) if value is None]
        return UsedNames([value for value in values if value is not None], others)


class Parameter(NamedTuple):
    function: IrFunction
    position: int
    name: str


class Module:
    """The statements of a module. Each table maps a name to the statement that defines it."""

    def __init__(
        self, text: str, file: str, statements: list[str] | None = None, first_line: int = 1
    ):
        """Index a module. Pass `statements` if the text has been split already."""
        self.file = file
        self.first_line = first_line
        """The line of the file on which the text starts. Errors count their lines from there."""
        self.text = text
        self.statements = statements or split(text)
        self._breaks = list(map(str.count, self.statements, repeat("\n")))
        """The number of line breaks in each statement."""
        self.code = plain_statements(text, self.statements, self._breaks)
        self.functions: dict[str, IrFunction] = {}
        self.declarations: dict[str, int] = {}
        self.variables: dict[str, int] = {}
        self.types: dict[str, int] = {}
        self.metadata: dict[str, int] = {}
        self.attribute_groups: dict[str, int] = {}
        self.parameters: list[Parameter] = []
        """The parameters of all functions. The parameter with a negative `id` is at `~id`."""
        self.target: dict[str, str] = {}
        """The triple and the datalayout, where they are given."""
        self._strings: dict[str, str] = {}
        self.leads: list[str] = _LEAD.findall("".join(self.code))
        """For each statement, the result, label, `}`, `define` or `declare` that starts it."""
        position = 0
        while position < len(self.statements):
            position = self._index_entity(position) + 1
        self._ordered = list(self.functions.values())
        self._starts = [function.id for function in self._ordered]
        self._expand_aliases()
        for function in self._ordered:
            function.text = "".join(self.code[function.id + 1 : function.end])

    @cached_property
    def opcodes(self) -> list[str]:
        """The opcode of each statement, or "" for a statement that is not an instruction."""
        opcodes = [""] * len(self.code)
        for function in self._ordered:
            opcodes[function.id + 1 : function.end] = _OPCODE.findall(function.text)
        return opcodes

    @cached_property
    def newline(self) -> str:
        return "\r\n" if self.text[: self.text.find("\n") + 1].endswith("\r\n") else "\n"

    @cached_property
    def lines(self) -> list[int]:
        """The line on which each statement starts."""
        return list(accumulate(self._breaks, initial=1))

    def error(self, id: int, message: str, offset: int | None = None) -> InputError:
        """Make an error at an offset into a statement, or by default at its first word."""
        text = self.statements[id]
        if offset is None:
            offset = len(text) - len(blank_comments(text).lstrip())
        before = "".join(self.statements[:id]) + text[:offset]
        column = len(before) - before.rfind("\n")
        return InputError(self.file, message, before.count("\n") + self.first_line, column)

    def function_of(self, id: int) -> IrFunction | None:
        """Return the function that holds a statement or a parameter."""
        if id < 0:
            return self.parameters[~id].function
        position = bisect_right(self._starts, id) - 1
        if position >= 0 and id <= self._ordered[position].end:
            return self._ordered[position]
        return None

    def resolve(self, name: str, user: int) -> int | None:
        """Return the instruction, parameter or variable that a name in a statement stands for."""
        function = self.function_of(user) if name.startswith("%") else None
        return function.values.get(name) if function else self.variables.get(name)

    def defines(self, name: str) -> bool:
        return name in self.variables or name in self.functions or name in self.declarations

    def string(self, name: str) -> str | None:
        """Return the C string that a global holds."""
        if name in self._strings:
            return self._strings[name]
        id = self.variables.get(name)
        match = None if id is None else _STRING_CONSTANT.search(self.code[id])
        if match is None or "i8" not in match.string[: match.start()]:
            return None
        return unescape((match[1] or "").removesuffix("\\00")).partition("\0")[0]

    def struct(self, type: Type) -> Type:
        """Return the definition of a named type."""
        if type.text not in self.types:
            raise Malformed(f"type '{type.text}' is not defined")
        text = self.code[self.types[type.text]]
        equals = code_tokens(text)[1]
        return first_type(text[equals.start :])

    def _expand_aliases(self) -> None:
        """Write out the type aliases. As in LLVM's parser, an alias may use those before it."""
        aliases: dict[str, str] = {}
        id = 0
        try:
            for name, id in self.types.items():
                if meaning := alias_of(self.code[id]):
                    aliases[name] = without_aliases(meaning, aliases, ())
            if not aliases:
                return
            for id, code in enumerate(self.code):
                if not aliases.keys().isdisjoint(references(code)):
                    function = self.function_of(id)
                    values = function.values if function else references(code.partition("=")[0])
                    self.code[id] = without_aliases(code, aliases, values)
        except Malformed as fault:
            raise self.error(id, str(fault)) from None

    def _index_entity(self, id: int) -> int:
        """Record the top-level entity that starts at `id`, and return its last statement."""
        text = self.code[id]
        if string := _PLAIN_STRING.match(text):
            self._define(self.variables, string[1], id)
            self._strings[string[1]] = string[2]
            return id
        entity = _ENTITY.match(text)
        if entity is None:
            raise self.error(id, "expected a global, a type, a function or metadata here")
        if entity["trivia"] is not None:
            return id
        if entity["function"] == "define":
            return self._index_function(id)
        if '"' in skeleton(text) or open_brackets(text):
            raise self.error(id, "a bracket or a string is left open; is the file cut short?")
        if name := entity["name"]:
            tables = {"%": self.types, "@": self.variables, "!": self.metadata}
            self._define(tables.get(name[0], {}), canonical(name), id)
        elif entity["function"]:
            self._define(self.declarations, self._function_name(id), id)
        elif entity["group"]:
            self.attribute_groups[entity["group"]] = id
        elif entity["key"]:
            self.target[entity["key"]] = entity["value"]
        return id

    def _define(self, table: dict[str, int], name: str, id: int) -> None:
        if table.setdefault(name, id) != id:
            raise self.error(id, f"'{name}' is defined twice")

    def _function_name(self, id: int) -> str:
        if name := callee_of(self.code[id]):
            return name
        raise self.error(id, "expected a function's name and parameters; is the file cut short?")

    def _index_function(self, header: int) -> int:
        """Record a function with its values and labels, and return the id of its closing brace."""
        function = IrFunction(header, self._function_name(header))
        if self.functions.setdefault(function.name, function) is not function:
            raise self.error(header, f"'{function.name}' is defined twice")
        self._index_parameters(function)
        try:
            function.end = self.leads.index("}", header)
        except ValueError:
            function.end = len(self.code)
        leads = self.leads[header + 1 : function.end]
        if function.end == len(self.code) or "define" in leads or "declare" in leads:
            message = f"'{function.name}' has no closing '}}'; is the file cut short?"
            raise self.error(header, message)
        values = function.values
        for id, name in compress(enumerate(leads, header + 1), leads):
            if name[-1] == ":":
                function.labels[canonical(f"%{name[:-1]}")] = id
            elif values.setdefault(canonical(name) if '"' in name else name, id) != id:
                raise self.error(id, f"'{name}' is defined twice")
        return function.end

    def _index_parameters(self, function: IrFunction) -> None:
        code = self.code[function.id]
        name = next(token for token in code_tokens(code) if token.kind == "global")
        try:
            parameters, _ = operand_list(code, code.find("(", name.start + len(name.text)) + 1)
        except Malformed as fault:
            raise self.error(function.id, f"{fault}; is the file cut short?") from None
        number = 0
        for position, parameter in enumerate(text for text in parameters if text != "..."):
            tokens = code_tokens(parameter)
            named = len(tokens) > 1 and tokens[-1].kind == "local"
            value = canonical(tokens[-1].text) if named else f"%{number}"
            if value[1:].isdigit():
                number += 1
            function.values[value] = ~len(self.parameters)
            function.parameters.append(~len(self.parameters))
            self.parameters.append(Parameter(function, position, value))
