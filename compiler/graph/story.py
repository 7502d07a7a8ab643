"""Tells a folded slice in HLSL's terms: what each node does, and to which resource."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from ..ir.analysis.flow import AccessKind
from ..ir.blocks import head
from ..ir.module import Function
from ..ir.tokens import unspell
from ..lowering.code import Code
from ..model.heap import COUNTER_SUFFIX
from ..model.program import Program
from ..model.span import Span
from ..prose import counted, listed
from . import quotes, words
from .folds import Folding
from .names import Names
from .parts import MOST_HANDLES, accessed_by, interface_of, operands_of
from .spelling import ELSEWHERE

_VERBS = {
    AccessKind.READ: "reads",
    AccessKind.WRITE: "writes",
    AccessKind.COUNT: "counts with",
    AccessKind.UNKNOWN: "is handed",
}
_LONGEST_EXPRESSION = 44
_MOST_SPELLED = 5


class Story:
    def __init__(self, code: Code, folding: Folding, program: Program):
        self._code, self._shader, self._flow = code, code.shader, code.shader.flow
        self._folding = folding
        self._program = program
        self._stages = {own.name: own.shader_type for own in reversed(program.entries)}
        self._earlier: dict[int, dict[int, int]] = {}
        self.names = Names(code, folding, program)

    def doing(self, id: int, text: str) -> str:
        """What a node does, as HLSL would say it. Empty where its name says it all."""
        if id not in self._flow.opcodes:
            return ""
        names, run = self.names, self._folding.members[id]
        if names.is_several_reads(id):
            return _some(map(names.reference, run), 4)
        if len(run) == 1 and (span := self._source(id)):
            return self._quote(id, span.text)
        inner, name = run[:-1], names.of_node(id)
        is_whole = all(user in run for own in inner for user in self._flow.users.get(own, ()))
        if is_whole and len(run) <= _MOST_SPELLED and not any(map(self._source, run)):
            spelled = names.speller.expression(id, inner, text)
            if not inner or len(spelled) <= _LONGEST_EXPRESSION:
                return "" if spelled == name else spelled
        variables = _some((own for own in map(names.speller.written, run) if own != name), 4)
        callees = (self._flow.callees.get(own, "") for own in run if not self._source(own))
        functions = _some(map(words.function_word, callees), 3)
        return ": ".join(filter(None, (counted(len(run), "operation"), variables or functions)))

    def remark(self, id: int) -> str:
        if id < 0:
            return "parameter" if self._flow.callers_of(id) else "parameter of unknown origin"
        has_more = len(accessed_by(self._code, id)) == MOST_HANDLES
        told = "; ".join(
            f"{_VERBS[kind]} {listed([*names[:8], 'more'] if has_more and names[8:] else names)}"
            for kind, names in self.names.resources(id).items()
        )
        return told or interface_of(self._code, id)

    def line(self, id: int) -> str:
        """Where the HLSL has a statement that is quoted from it."""
        if (span := self._source(id)) is None:
            return ""
        file = f"{os.path.basename(span.file)}:" if span.included_at else "line "
        return f"{file}{span.line}"

    def heading(self, function: Function) -> tuple[str, str]:
        """A function's name, and its stage if it is an entry point."""
        stage = self._stages.get(unspell(function.name), "")
        return f"{words.demangled(function.name)}()", stage and f"{stage} shader"

    def _source(self, id: int) -> Span | None:
        """The line of HLSL behind a statement that says less than that line, as an outline's do."""
        is_opaque = id in self._flow.opcodes and id not in self._shader.handles
        program = self._program
        return program.statement_span(id) if program.is_approximate and is_opaque else None

    def _quote(self, id: int, line: str) -> str:
        code, names = self._code, self.names
        if self._flow.opcodes[id] == "phi":
            return "from the loop's last turn"
        if interface_of(code, id) == "output":  # Its line is the function's last brace.
            return f"return {_some(map(names.reference, operands_of(code, id)), 4)}"
        if not head(self._shader.module.code[id])[0]:
            return quotes.whole_line(line)
        if not (accesses := accessed_by(code, id)):
            name, is_given = names.speller.written(id), not list(operands_of(code, id))
            return "" if is_given and name else quotes.assigned(line, name)
        handle, kind = accesses[0]
        if self._shader.handles[handle].type.hlsl == "cbuffer":
            return ""
        resource = names.resources(id)[kind][0].partition("[")[0].removesuffix(COUNTER_SUFFIX)
        return quotes.access(line, resource, self._earlier_on_its_line(handle, id))

    def _earlier_on_its_line(self, handle: int, access: int) -> int:
        """How many accesses through the same handle come before one."""
        if handle not in self._earlier:
            counts: defaultdict[Span | None, Iterator[int]] = defaultdict(count)
            statements = (own.statement for own in self._flow.accesses(handle))
            self._earlier[handle] = {id: next(counts[self._source(id)]) for id in statements}
        return self._earlier[handle].get(access, 0)


def _some(names: Iterable[str], most: int) -> str:
    distinct = list(dict.fromkeys(filter(None, names)))
    return ", ".join(distinct if len(distinct) <= most else [*distinct[: most - 1], ELSEWHERE])
