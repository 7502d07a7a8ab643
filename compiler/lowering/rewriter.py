"""Every change to a module goes through the rewriter, which records it as an edit."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from ..ir.analysis.intrinsics import COUNTER_FROM_BINDING, FROM_BINDING, Handle, mangled_name
from ..ir.analysis.unused import is_local
from ..ir.blocks import head
from ..ir.calls import Call, i32
from ..ir.edits import Edit
from ..ir.tokens import (
    NAME,
    blank_comments,
    canonical,
    escape,
    references,
    skeleton,
    spell,
    substitute,
    unspell,
)
from ..ir.types import Type, first_type
from ..model.options import CounterOrder
from ..readers.llvm.program import ProgramIr

_CONVENTION = re.compile(r"(?<!\S)(?:\w+cc|cc \d+|spir_func|spir_kernel)\s")
_BUNDLE = re.compile(rf'"convergencectrl"\(token %{NAME}\)')
_LOCATION = re.compile(r",\s*!dbg\s+!\d+")


class Rewriter:
    """Edits a module statement by statement. The module itself is never changed."""

    def __init__(self, ir: ProgramIr):
        self.ir = ir
        self.shader = shader = ir.shader
        self.module = shader.module
        self.callees = {id: handle.call.callee for id, handle in shader.handles.items()}
        """The function that each remaining handle call now calls."""
        self.declarations = dict(self.module.declarations)
        self._texts: dict[int, str] = {}
        """The present text of each statement that was changed or inserted."""
        self._anchors: dict[int, int] = {}
        """For each inserted statement, the original statement that it stands beside."""
        self._pending: list[Edit] = []
        self._fresh_names: dict[int, set[str]] = {}
        """The names that were given to new values, by function."""
        self._explicit: dict[tuple[object, ...], str] = {}
        """The explicit intrinsic that was declared for each form of handle call."""
        latest = {handle.call.callee: handle for handle in shader.handles.values()}
        self._signatures = {callee: _signature(handle) for callee, handle in latest.items()}

    def commit(self) -> list[Edit]:
        """Return the edits since the last commit, and start a new list."""
        edits, self._pending = self._pending, []
        return edits

    def inserted_beside(self, anchor: int) -> list[int]:
        """Return the statements that were inserted beside `anchor` since the last commit."""
        return [edit.id for edit in self._pending if edit.anchor == anchor != edit.id]

    def text(self, id: int) -> str:
        return self._texts[id] if id in self._texts else self.module.statements[id]

    def replace(self, id: int, text: str) -> None:
        self._pending.append(Edit(id, self.text(id), text, self._anchors.get(id, id)))
        self._texts[id] = text

    def erase(self, id: int) -> None:
        self.replace(id, "")
        self.callees.pop(id, None)

    def insert(self, code: str, anchor: int, above: bool = False) -> int:
        """Insert a statement below `anchor`, or above it, and return its new id."""
        id = len(self.module.statements) + len(self._anchors)
        self._anchors[id] = anchor
        self._texts[id] = code + self.module.newline
        self._pending.append(Edit(id, "", self._texts[id], anchor, above))
        return id

    def replace_uses(self, value: int, operand: str, more: Iterable[int] = ()) -> None:
        """Replace an original value with an operand, in its users and in the statements `more`."""
        flow = self.shader.flow
        name = canonical(head(self.module.statements[value])[0] or self._variable_name(value))
        for user in (*flow.users.get(value, ()), *flow.watchers.get(value, ()), *more):
            if (text := substitute(self.text(user), {name: operand})) != self.text(user):
                self.replace(user, text)

    def erase_value(self, id: int) -> None:
        """Erase an original instruction or variable, and turn its remaining uses into poison."""
        self.erase(id)
        self.replace_uses(id, "poison")

    def erase_if_unused(self, variable: int) -> None:
        """Erase a global that is private to the module and that nothing mentions any more."""
        name = self._variable_name(variable)
        users = self.shader.flow.users.get(variable, [])
        if (
            not (self.text(variable) and is_local(self.text(variable)))
            or name in self._mentioned_outside_code
        ):
            return
        if not any(name in references(self.text(user)) for user in reversed(users)):
            self.erase_value(variable)

    def _variable_name(self, id: int) -> str:
        return next(iter(references(self.module.statements[id])), "")

    @cached_property
    def _mentioned_outside_code(self) -> set[str]:
        """The globals that initializers and metadata mention."""
        module = self.module
        names = [references(module.statements[id])[1:] for id in module.variables.values()]
        names += [references(module.statements[id]) for id in module.metadata.values()]
        return {name for mentioned in names for name in mentioned}

    def fresh(self, near: int, stem: str) -> str:
        """Return an unused name for a new value. Naming it means that no `%N` is renumbered."""
        function = self.module.function_of(near)
        assert function, "values live in functions"
        name, number = spell("%", stem), 0
        taken = self._fresh_names.setdefault(function.id, set())
        while name in function.values or name in function.labels or name in taken:
            number += 1
            name = spell("%", f"{stem}.{number}")
        taken.add(name)
        return name

    def add_global(self, code: str) -> int:
        """Append a type or a variable to those that precede the functions."""
        anchor, above = self._before_functions
        return self.insert(code, anchor, above)

    def add_string(self, name: str, text: str) -> int:
        size = len(text.encode()) + 1
        value = f'[{size} x i8] c"{escape(text)}\\00"'
        return self.add_global(f"{name} = private unnamed_addr constant {value}, align 1")

    def declare(self, name: str, returns: str, parameters: Iterable[str], suffix: str = "") -> None:
        """Declare a function after the last one, unless the module already declares it."""
        if name not in self.declarations:
            code = f"declare {returns} {name}({', '.join(parameters)}){suffix}"
            ends = [function.end for function in self.module.functions.values()]
            last = max([*ends, *self.module.declarations.values()])
            self.declarations[name] = self.insert(code, last)

    def erase_declarations(self, names: Iterable[str]) -> dict[str, int]:
        """Erase the named declarations that no handle call needs. Return their ids by name."""
        unused = (set(names) & self.declarations.keys()) - set(self.callees.values())
        ordered = sorted(unused, key=self.declarations.__getitem__)
        erased = {name: self.declarations.pop(name) for name in ordered}
        for id in erased.values():
            self.erase(id)
        return erased

    @cached_property
    def _before_functions(self) -> tuple[int, bool]:
        """The anchor for a new global, and whether the global goes above that anchor."""
        module = self.module
        definitions = (function.id for function in module.functions.values())
        first = min([*definitions, *module.declarations.values()])
        earlier = (id for id in reversed(range(first)) if skeleton(module.statements[id]).strip())
        anchor = next(earlier, None)
        return (first, True) if anchor is None else (anchor, False)

    def bind(self, handle: Handle, set: int, binding: int, name: str | None = None) -> None:
        """Turn a handle call into its explicit form. For a heap call, `name` is a string global."""
        old, place = handle.operands, [i32(set), i32(binding)]
        if handle.is_counter:
            if self.shader.counter_order == CounterOrder.BINDING_SET:
                place.reverse()
            operands = [old["main"], *place]
        else:
            operands = [*place, old.get("range", "i32 0"), old["index"]]
            if flag := old.get("nonuniform"):
                operands.append(flag)
            if pointer := f"ptr {name}" if name else old.get("name"):
                operands.append(pointer)
        callee = self.callees[handle.id] = self._explicit_intrinsic(handle, operands)
        call, returns = handle.call, handle.ir_type.text
        text = spell_call(call, call.result, returns, callee, operands, converges=True)
        self.replace(handle.id, text)

    def _explicit_intrinsic(self, handle: Handle, operands: list[str]) -> str:
        """Return the explicit intrinsic for a handle, and declare it if the module does not."""
        main = operands[0].rpartition(" ")[0] if handle.is_counter else ""
        form = handle.ir_type.text, main, len(operands), "nonuniform" in handle.operands
        if self._explicit.get(form) not in self.declarations:
            if main:
                callee = self.intrinsic(COUNTER_FROM_BINDING, handle.ir_type, first_type(main))
                parameters = [first_type(main).text, "i32", "i32"]
            else:
                callee = self.intrinsic(FROM_BINDING, handle.ir_type)
                parameters = [operand.partition(" ")[0] for operand in operands]
            # Suffixes in hand-written modules are often wrong, so the name may be in other use.
            signature = handle.ir_type.text, len(operands)
            while self._signatures.setdefault(callee, signature) != signature:
                callee = spell("@", unspell(callee) + ".1")
            self.declare(callee, handle.ir_type.text, parameters)
            self._explicit[form] = callee
        return self._explicit[form]

    def respell(self, handle: Handle, **changed: str) -> None:
        """Replace some operands of a handle call. Each keyword is the role of an operand."""
        call, operands = handle.call, list((handle.operands | changed).values())
        returns = handle.ir_type.text
        text = spell_call(call, call.result, returns, call.callee, operands, converges=True)
        self.replace(handle.id, text)

    def intrinsic(self, name: str, *overloads: Type) -> str:
        return mangled_name(self.shader.triple.prefix, name, overloads)


def spell_call(
    old: Call, result: str, returns: str, callee: str, operands: list[str], converges: bool = False
) -> str:
    """Spell a call that replaces `old`, keeping its convention, debug location and comment.

    LLVM strips every `convergencectrl` bundle before these passes. We leave the rest of the module
    alone, so a call that `converges` keeps its bundle: a function may not mix calls with and
    without one.
    """
    trailer, convention = old.trailer, _convention(old.returns)
    if trailer != "\n":
        bundle = _BUNDLE.search(trailer) if converges else None
        location = _LOCATION.search(skeleton(trailer))
        ending = trailer[len(blank_comments(trailer).rstrip()) :]
        trailer = f" [ {bundle[0]} ]" if bundle else ""
        trailer += (location[0] if location else "") + ending
    start = f"{old.indent}{result} = " if result else old.indent
    return f"{start}call {convention}{returns} {callee}({', '.join(operands)}){trailer}"


@lru_cache(maxsize=4096)
def _convention(returns: str) -> str:
    match = _CONVENTION.search(skeleton(returns))
    return match[0].strip() + " " if match else ""


def _signature(handle: Handle) -> tuple[str, int]:
    return handle.ir_type.text, len(handle.operands)
