"""A binary's code in the shape of IR: a statement for each instruction, and handle calls.

It is a picture, not a module that LLVM would take: it has no blocks, and only rough types.
A statement's id is the place of its instruction's first word, which is how findings know it too.
What an instruction needs besides takes the places of its other words; the rest stay empty.
"""

import re
from typing import NamedTuple

from ...ir.calls import i32
from ...ir.tokens import escape
from .flow import Chain, base_of, chain_of, is_opaque
from .heaps import HEAPS
from .instructions import Decoration, Instruction, Storage
from .locals import Locals, Members, covers
from .program import SpirvProgram
from .roots import Pick
from .spelling import Spelling

_NOT_LISTED = {"FunctionParameter", "Label", "Branch", "Return", "SelectionMerge", "LoopMerge"}
_OPCODES = {"IAdd": "add", "ISub": "sub", "IMul": "mul", "UDiv": "udiv", "SDiv": "sdiv"}
_OPCODES |= {"FAdd": "fadd", "FSub": "fsub", "FMul": "fmul", "FDiv": "fdiv", "UMod": "urem"}
_OPCODES |= {"BitwiseAnd": "and", "BitwiseOr": "or", "BitwiseXor": "xor"}
_OPCODES |= {"ShiftLeftLogical": "shl", "ShiftRightLogical": "lshr", "ShiftRightArithmetic": "ashr"}
_OPCODES |= {
    f"{kind}{name}": f"icmp {word}"
    for kind in ("I", "S", "U", "FOrd", "FUnord")
    for name, word in {
        "Equal": "eq",
        "NotEqual": "ne",
        "LessThan": "lt",
        "GreaterThan": "gt",
    }.items()
}
_METHODS = {
    "ImageSample|ImageSparseSample": "sample",
    "Image.*Gather": "gather",
    "ImageQuery|.*ArrayLength": "getdimensions",
    "Image.*(?:Fetch|Read)|Load": "load",
    "ImageWrite|Store": "store",
    "Atomic": "atomic",
}
"""For what is done to a resource, the nearest of LLVM's intrinsics."""
_ADDRESS_SPACES: dict[int, int] = {Storage.INPUT: 7, Storage.OUTPUT: 8, Storage.WORKGROUP: 3}


class HandleCall(NamedTuple):
    resource: int
    value: int
    """The id in the binary that it stands for."""


class Listing:
    def __init__(self, program: SpirvProgram):
        binary = program.binary
        self._program, self._binary, self._spelling = program, binary, Spelling(program)
        self.statements = [""] * binary.length
        self.handles: dict[int, HandleCall] = {}
        self._same: dict[int, int] = {}
        """The values that only pass another on."""
        self._locals = Locals(binary, program.constants.literal)
        self._loads: dict[int, list[tuple[int, Members]]] = {}
        """By their places, the loads of variables: each value that they may see, and its member."""
        self._pairs: dict[int, list[int]] = {}
        """The image and the sampler behind each sampled image."""
        self._in_function: set[int] = set()
        """The resources that have a handle in the function that is being listed."""
        self._picks = {
            pick.instruction.at: (id, pick)
            for id in program.variables
            for pick in program.picks(id)
        }
        self._put(0, 'target triple = "spirv"')
        for id, declaration in program.variables.items():
            self._spelling.handle_types[id] = f'target("{escape(declaration.type.hlsl)}")'
        for id, variable in binary.variables.items():
            self._put(variable.at, self._global(id))
        starts = [binary.definitions[id].at for id in binary.functions]
        for id, end in zip(binary.functions, [*starts[1:], binary.length], strict=False):
            self._function(id)
            self._put(end - 1, "}")

    def _put(self, at: int, statement: str) -> None:
        self.statements[at] = statement + "\n"

    def _global(self, id: int) -> str:
        if resource := self._program.variables.get(id):
            size = len(resource.label.encode()) + 1
            return f'@.name{id} = constant [{size} x i8] c"{escape(resource.label)}\\00"'
        space = _ADDRESS_SPACES.get(self._binary.variables[id].words[0], 0)
        return f"{self._spelling.name(id)} = external addrspace({space}) global ptr"

    def _function(self, id: int) -> None:
        binary, spelling = self._binary, self._spelling
        code = binary.functions[id]
        self._in_function.clear()
        hidden = {at for own in code if own.op == "Variable" for at in self._promote(own)}
        hidden.update(at for own in binary.parameters[id] for at in self._pass_by_value(own))
        parameters = ", ".join(map(spelling.typed, binary.parameters[id]))
        self._put(binary.definitions[id].at, f"define void {spelling.name(id)}({parameters}) {{")
        for own in code:
            if own.at in self._picks:
                self._pick(*self._picks[own.at])
            elif own.at in self._loads:
                self._load_of_local(own, self._loads[own.at])
            elif own.op not in _NOT_LISTED and own.at not in hidden:
                self._instruction(own)

    def _promote(self, variable: Instruction) -> list[int]:
        """Let the values stored in a variable stand for it. Give the places that stay empty."""
        binary, id = self._binary, variable.result
        first, *later = binary.users.get(id) or [variable]
        is_set = first.op == "Store" and first.written == id and len(first.ids) > 1
        if is_set and later and all(self._locals.only_read_by(own, id) for own in later):
            self._same[id] = first.ids[1]  # As glslang passes every argument.
            return [variable.at, first.at]
        accesses = self._locals.accesses(variable)
        if accesses is None or (is_opaque(binary, self._spelling.pointee(id)) and not is_set):
            return []
        for own in accesses:
            if own.op == "Store" and own.ids[0] == id:
                self._name_after(own.ids[1], id)
            elif own.op == "Load":
                stores, loaded = self._locals.reaching(own), self._locals.members(own)
                stored = [self._locals.members(store) for store in stores]
                if stored == [loaded] and None not in loaded:
                    self._same[own.result] = stores[0].ids[1]
                else:
                    self._loads[own.at] = list(zip((s.ids[1] for s in stores), stored, strict=True))
        return [own.at for own in (variable, *accesses)]

    def _pass_by_value(self, parameter: int) -> list[int]:
        """Likewise for a parameter that points at a caller's variable, and is only read."""
        binary, own = self._binary, self._binary.definitions[parameter]
        is_local = binary.op(own.type) == "TypePointer" and (
            Storage.FUNCTION in binary.definitions[own.type].words[:1]
        )
        accesses = self._locals.accesses(own) if is_local else None
        if not accesses or any(access.op == "Store" for access in accesses):
            return []
        for load in (access for access in accesses if access.op == "Load"):
            if self._locals.members(load):
                self._loads[load.at] = [(parameter, ())]
            else:
                self._same[load.result] = parameter
        return [access.at for access in accesses]

    def _name_after(self, value: int, variable: int) -> None:
        binary, names = self._binary, self._spelling.names
        is_local = value in binary.definitions and binary.definitions[value].function
        if is_local and binary.names.get(variable) and value not in names:
            names[value] = self._spelling.fresh("%", binary.names[variable], value)

    def _load_of_local(self, load: Instruction, stores: list[tuple[int, Members]]) -> None:
        """Of a part of what was stored, of several parts, or of one value out of several."""
        spelling, loaded = self._spelling, self._locals.members(load)
        variable, indices = base_of(self._binary, load.ids[0])
        type, values = spelling.type(load.type), [self._resolved(value) for value, _ in stores]
        varying = [id for id, member in zip(indices, loaded, strict=True) if member is None]
        stored = [members for _, members in stores]
        if len(values) == 1 and not stored[0] and len(indices) == 1:
            index = spelling.typed(self._resolved(indices[0]))
            operation = f"extractelement {spelling.typed(values[0])}, {index}"
        elif values and not varying and all(covers(own, loaded) for own in stored):
            self._name_after(load.result, variable)
            operation = self._phi(type, values)
        else:
            self._name_after(load.result, variable)
            parts = map(spelling.typed, [*values, *map(self._resolved, varying)])
            operation = f"call {type} @llvm.spv.CompositeConstruct({', '.join(parts)})"
        self._put(load.at, f"  {spelling.name(load.result)} = {operation}")

    def _phi(self, type: str, values: list[int]) -> str:
        return f"phi {type} " + ", ".join(f"[ {self._spelling.name(id)}, %0 ]" for id in values)

    def _instruction(self, own: Instruction) -> None:
        spelling, chain = self._spelling, chain_of(own)
        if chain and self._is_table(self._resolved(chain.base)):
            self._same[own.result] = chain.base
            return
        values = [self._resolved(id) for id in own.ids if self._is_value(id)]
        for at, id in enumerate(values, own.at + 1):
            is_resource = id in self._binary.variables and id in self._program.variables
            if is_resource and id not in self._in_function:
                self._in_function.add(id)
                self._handle(at, id, id, spelling.name(id), "0")
        if chain:
            self._chain(own, chain, self._resolved(chain.base), 0)
        elif values and self._passes_on_descriptor(own, values[0]):
            self._same[own.result] = values[0]
        elif own.op == "SampledImage":
            self._pairs[own.result] = values
        else:
            values = [part for id in values for part in self._pairs.get(id, [id])]
            result = "" if spelling.type(own.type) == "void" else f"{spelling.name(own.result)} = "
            self._put(own.at, f"  {result}{self._operation(own, values)}")

    def _passes_on_descriptor(self, own: Instruction, source: int) -> bool:
        if own.op not in ("Load", "CopyObject") or not is_opaque(self._binary, own.type):
            return False
        is_parameter = self._binary.op(source) == "FunctionParameter"
        return is_parameter or source in self._spelling.handle_types

    def _is_table(self, pointer: int) -> bool:
        """Whether it points at a heap or an array, short of choosing one descriptor."""
        root = self._program.roots.get(pointer)
        return bool(root and root.dimensions) or self._binary.built_in(pointer) in HEAPS

    def _operation(self, own: Instruction, values: list[int]) -> str:
        spelling, decorations = self._spelling, self._binary.decorations
        type, operands = spelling.type(own.type), list(map(spelling.typed, values))
        on_handle = bool(values) and values[0] in spelling.handle_types
        match own.op, operands:
            case "Variable", _:
                return "alloca ptr"
            case "Load", [pointer, *_] if not on_handle:
                return f"load {type}, {pointer}"
            case "Store", [pointer, value, *_] if not on_handle:
                return f"store {value}, {pointer}"
            case "CompositeExtract", [whole] if len(own.words) == 2:
                return f"extractelement {whole}, i32 {own.words[1]}"
            case "CopyObject", [value] if Decoration.NON_UNIFORM in decorations[own.result]:
                return f"call {type} @llvm.spv.resource.nonuniformindex({value})"
            case "VectorShuffle", [first, second]:
                mask = f"<{len(own.words) - 2} x i32> <{', '.join(map(i32, own.words[2:]))}>"
                second = f"{type} poison" if first == second else second
                return f"shufflevector {first}, {second}, {mask}"
            case "Phi", [_, *_]:
                return self._phi(type, values)
            case "ExtInst", _:
                return f"call {type} @llvm.spv.{spelling.extended(own)}({', '.join(operands)})"
            case "Bitcast" | "CopyObject", [value]:
                return f"bitcast {value} to {type}"
            case "BranchConditional" | "Switch", [condition, *_]:
                return f"{'switch' if own.op == 'Switch' else 'br'} {condition}"
            case "ReturnValue", [value]:
                return f"ret {value}"
            case "FunctionCall", _ if own.ids and own.ids[0] in self._binary.functions:
                return f"call {type} {spelling.name(own.ids[0])}({', '.join(operands)})"
            case op, [first, _] if op in _OPCODES:
                return f"{_OPCODES[op]} {first}, {spelling.name(values[1])}"
        methods = (f"resource.{name}" for ops, name in _METHODS.items() if re.match(ops, own.op))
        return f"call {type} @llvm.spv.{next(methods, own.op)}({', '.join(operands)})"

    def _pick(self, resource: int, pick: Pick) -> None:
        spelling, own = self._spelling, pick.instruction
        varying = [id for id in pick.indices if self._program.constants.literal(id) is None]
        index = [spelling.name(self._resolved(id)) for id in varying or pick.indices] or ["0"]
        declaration = self._program.variables[resource]
        heap = declaration.heap and f"{declaration.heap.name.lower()}_heap"
        name = spelling.fresh("%", declaration.name or heap or "", own.result)
        self._handle(own.at, resource, own.result, name, index[-1])
        # An id below zero stands for the handle, where the result is a pointer into it.
        handle = -own.result if pick.inside else own.result
        spelling.names[handle] = name
        spelling.handle_types[handle] = spelling.handle_types[resource]
        if pick.inside and (chain := chain_of(own)):
            self._chain(own, chain, handle, len(chain.indices) - len(pick.inside))

    def _chain(self, own: Instruction, chain: Chain, base: int, skipped: int) -> None:
        """A statement for each index, as clang has for each member and element."""
        spelling = self._spelling
        pointer = spelling.name(base)
        if base in spelling.handle_types:
            pointer = spelling.fresh("%", "", own.result)
            call = f"call ptr @llvm.spv.resource.getpointer({spelling.typed(base)})"
            self._put(own.at + 2, f"  {pointer} = {call}")
        steps = list(zip(chain.indices, spelling.members(chain), strict=True))[skipped:]
        for at, (index, member) in enumerate(steps, own.at + 3):
            if member != "":
                operands = f"ptr {pointer}, i32 0, {spelling.typed(self._resolved(index))}"
                pointer = spelling.fresh("%", f"p{at}.{member}" if member else "", own.result)
                self._put(at, f"  {pointer} = getelementptr {{}}, {operands}")
        spelling.names[own.result] = pointer

    def _handle(self, at: int, resource: int, value: int, name: str, index: str) -> None:
        own, type = self._program.variables[resource], self._spelling.handle_types[resource]
        if own.set is None or own.binding is None:
            call = f"handlefromheap(i32 {index})"
        else:
            numbers = ", ".join(map(i32, (own.set, own.binding, own.length)))
            call = f"handlefrombinding({numbers}, i32 {index}, ptr @.name{resource})"
        self.handles[at] = HandleCall(resource, value)
        self._put(at, f"  {name} = call {type} @llvm.spv.resource.{call}")

    def _resolved(self, id: int) -> int:
        seen = set()
        while id in self._same and id not in seen:
            seen.add(id)
            id = self._same[id]
        return id

    def _is_value(self, id: int) -> bool:
        definition = self._binary.definitions.get(id)
        return definition is not None and definition.type != 0 and definition.op != "Function"
