"""What to call each value of a folded slice: after its variable, its resource or its purpose."""

import re
from collections import Counter

from ..ir.analysis.flow import AccessKind
from ..ir.blocks import head
from ..ir.calls import callee_of
from ..ir.tokens import references, unspell
from ..lowering.code import Code
from ..model.heap import COUNTER_SUFFIX
from ..model.program import Program
from . import words
from .folds import Folding
from .parts import Part, accessed_by, has_fixed_place, interface_of, part_of
from .spelling import ELSEWHERE, Speller

_STAGES_OF_A_HANDLE = {"createHandle": ".raw", "annotateHandle": ".annotated"}
_PURPOSES = {"br": "condition", "switch": "selector", "store": "result", "ret": "result"}
_PLAIN_PATH = re.compile(r"[\w:]+(?:\.\w+(?:\[\d+\])?|\[byte \d+\])*")
_FIELD = re.compile(r"\]((?:\.\w+)+)$")


class Names:
    def __init__(self, code: Code, folding: Folding, program: Program):
        self._code, self._shader, self._flow = code, code.shader, code.shader.flow
        self._folding = folding
        self._variables = words.variables_by_semantic(program.hlsl.text if program.hlsl else "")
        self.speller = Speller(code, program, folding.hidden, self.reference)
        self._own_names: dict[int, str] = {}
        self._accessed: dict[int, str] = {}
        self._invented: dict[int, str] = {}
        taken: Counter[str] = Counter()
        for id in sorted(folding.members.keys() & self._flow.opcodes.keys()):
            if head(self._shader.module.code[id])[0] and not self._own(id):
                base = self._invent(id)
                taken[base] += 1
                self._invented[id] = base + (str(taken[base]) if taken[base] > 1 else "")

    def of_node(self, id: int, text: str = "") -> str:
        """`text` is the statement at some step, where a pass has rewritten or added it."""
        if text.startswith("@") or self.is_several_reads(id):
            return ""
        anchor = id if id < 0 else self._code.history.anchor(id)
        name = self._own(anchor) or self._invented.get(anchor, "")
        operation = callee_of(text).removeprefix("@dx.op.").partition("From")[0]
        return name + _STAGES_OF_A_HANDLE.get(operation, "")

    def is_several_reads(self, node: int) -> bool:
        folds = len(self._folding.members.get(node, ())) > 1
        return folds and part_of(self._code, node) == Part.LANDMARK

    def reference(self, id: int) -> str:
        """What another statement calls a value."""
        if own := self._own(id):
            return own
        if id not in self._folding.node_of or id in self._folding.hidden:
            return self._invent(id) if accessed_by(self._code, id) else ELSEWHERE
        node = self._folding.node_of[id]
        if self.is_several_reads(node):
            return self.speller.expression(id)
        return self.of_node(node) or ELSEWHERE

    def resources(self, id: int) -> dict[AccessKind, list[str]]:
        """Every resource that a statement accesses, by what it does to it."""
        found: dict[AccessKind, dict[str, None]] = {}
        for handle, kind in accessed_by(self._code, id):
            if handle not in self._accessed:
                self._accessed[handle] = self._of_handle(handle, with_index=False)
            found.setdefault(kind, {})[self._accessed[handle]] = None
        return {kind: list(names) for kind, names in found.items()}

    def _own(self, id: int) -> str:
        """A name that does not depend on what else is in the slice."""
        if id not in self._own_names:
            self._own_names[id] = self._find_own(id)
        return self._own_names[id]

    def _find_own(self, id: int) -> str:
        module = self._shader.module
        if id < 0:
            _, position, name = module.parameters[~id]
            name = self.speller.unnumbered(unspell(name))
            return f"argument{position + 1}" if name.isdigit() else name
        if id not in self._flow.opcodes:
            name = words.demangled(references(module.code[id])[0])
            return f"variable{name}" if name.isdigit() else name
        if id in self._shader.handles:
            return self._of_handle(id, with_index=True)
        written = self.speller.written(id)
        if interface_of(self._code, id) == "input":
            return self._of_input(written or self.speller.expression(id))
        if not written and has_fixed_place(self._code, id):
            spelled = self.speller.expression(id)
            return spelled if _PLAIN_PATH.fullmatch(spelled) else ""
        return written

    def _of_input(self, spelled: str) -> str:
        """The parameter that has its semantic, if the HLSL tells."""
        semantic, dot, components = spelled.partition(".")
        for key in (semantic.upper(), semantic.upper() + "0"):
            if key in self._variables:
                return self._variables[key] + dot + components
        return spelled if _PLAIN_PATH.fullmatch(spelled) else ""

    def _of_handle(self, id: int, with_index: bool) -> str:
        shader, handle = self._shader, self._shader.handles[id]
        group, main = shader.group_of[id], shader.indexed_by(handle)
        if handle.is_counter and not main.is_counter:
            return self._of_handle(main.id, with_index) + COUNTER_SUFFIX
        if not group.name and (written := words.written_name(handle.call.result)):
            return written
        name = group.name or group.heap or f"{handle.type.hlsl} {group.id}"
        if group.count == 1 or handle.is_counter:
            return name
        index = handle.value("index")
        is_shown = with_index or index.isdigit()
        return f"{name}[{self.speller.operand(index, id)}]" if is_shown else name

    def _invent(self, id: int) -> str:
        """After the resource that it is read from, a variable in its run, or what it is for."""
        if resources := self.resources(id):
            resource, callee = next(iter(resources.values()))[0], self._flow.callees.get(id, "")
            if "updatecounter" in callee:
                return resource.removesuffix(COUNTER_SUFFIX) + ".slot"
            if "sample" in callee.lower():
                return resource + ".sample"
            field = _FIELD.search(self.speller.expression(id))
            return resource + (field[1] if field else ".value")
        variables = map(self.speller.written, reversed(self._folding.members.get(id, ())))
        purpose = next(filter(None, map(self._purpose, self._flow.users.get(id, ()))), "value")
        if purpose in ("condition", "argument"):  # A variable on the way to one is not that.
            return purpose
        return next(filter(None, variables), purpose)

    def _purpose(self, user: int) -> str:
        callee = self._flow.callees.get(user, "")
        if user in self._shader.handles or self._flow.gives_pointer(user) or "nonuniform" in callee:
            return "index"
        if callee in self._shader.module.functions:
            return "argument"
        if "output" in callee or "store" in callee:
            return "result"
        if callee and accessed_by(self._code, user):
            return "coords"
        return _PURPOSES.get(self._flow.opcodes[user], "")
