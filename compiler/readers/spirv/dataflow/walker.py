"""Follows the blocks and calls of an entry point, and joins values where control flow meets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from ....dataflow.node import Op
from ....reach import reachable_from
from ..instructions import Instruction
from ..pointers import base_of
from .blocks import BlockLoop, Blocks
from .builder import Builder
from .evaluator import InstructionEvaluator, Memory
from .values import UNDEFINED, ExpandedCall, Merge, Pointer, SpirvNode, Value


class Walker:
    """Walks entry points, and keeps the blocks and the effects of the functions that they share."""

    def __init__(self, builder: Builder):
        self.builder, self._binary = builder, builder.binary
        self.blocks = cache(partial(Blocks, builder.binary, builder.constants))
        self._effects_of = cache(lambda function: self._effects(self._binary.functions[function]))

    def walk(self, function: int, name: str, evaluator: InstructionEvaluator) -> None:
        """Follow a function that nothing calls. A stack of our own lets calls nest to any depth."""
        builder = self.builder
        builder.call = ExpandedCall(builder.spelling, builder.locator, name, function)
        builder.guards = ()
        builder.instruction = self._binary.definitions[function]
        arguments = [builder.node(Op.JOIN, [], 0) for _ in self._binary.parameters[function]]
        evaluator.memory = evaluator.initial_memory()
        outermost = _Expansion(self, evaluator, builder.call, arguments, set())
        stack = [outermost.run()]
        while stack:
            if callee := next(stack[-1], None):
                stack.append(callee.run())
            else:
                stack.pop()
        builder.guards = ()
        evaluator.write_outputs()

    def written_by(self, code: Iterable[Instruction]) -> set[int]:
        """Return the variables and parameters through which some code or its callees may store."""
        written, callees = self._effects(code)
        for function in reachable_from(callees, lambda callee: self._effects_of(callee)[1]):
            written |= self._effects_of(function)[0] & self._binary.variables.keys()
        return written

    def _effects(self, code: Iterable[Instruction]) -> tuple[set[int], set[int]]:
        """Return the variables that some code may store to, and the functions that it calls."""
        pointers, callees = set[int](), set[int]()
        for instruction in code:
            if instruction.written:
                pointers.add(instruction.written)
            elif instruction.op == "FunctionCall":
                callees.add(instruction.ids[0])
                pointers.update(instruction.ids[1:])
        written = {base_of(self._binary, pointer) for pointer in pointers}
        return written, callees & self._binary.functions.keys()


class _Expansion:
    """One walk through a function, for one chain of calls."""

    def __init__(
        self,
        walker: Walker,
        evaluator: InstructionEvaluator,
        call: ExpandedCall,
        arguments: Sequence[Value],
        running: set[int],
    ):
        self._walker, self._builder, self._evaluator = walker, walker.builder, evaluator
        self._binary, self._call = walker.builder.binary, call
        self._running = running
        """The functions on the call stack."""
        self._blocks = walker.blocks(call.function)
        self._outer_guards = walker.builder.guards
        parameters = self._binary.parameters[call.function]
        self._values: dict[int, Value] = dict(zip(parameters, arguments, strict=False))
        self._memory_after: dict[int, Memory] = {}
        self._branches: dict[int, SpirvNode] = {}
        self._returned: dict[int, Value] = {}
        self._open_loops: dict[int, tuple[BlockLoop, int, dict[int, Merge]]] = {}
        """By its merge block, each loop with the order of its first node and its variables."""
        self._back_edges: dict[int, list[tuple[Merge, int]]] = {}
        """By latch, the phis at the head of its loop, each with the id that the latch gives."""
        self.result: Value = UNDEFINED

    def run(self) -> Iterator[_Expansion]:
        """Follow the function. The caller must run each callee that is yielded before going on."""
        builder, evaluator, blocks = self._builder, self._evaluator, self._blocks
        self._running.add(self._call.function)
        outer_variables = list(evaluator.memory)
        for block, code in enumerate(blocks.code):
            if block and not blocks.predecessors[block]:
                continue
            builder.spend(len(code) + len(evaluator.memory) // 16)
            self._resume(block)
            self._enter(block)
            for instruction in code:
                builder.instruction = instruction
                if instruction.op == "FunctionCall" and self._can_expand(instruction.ids[0]):
                    callee = self._expand(instruction)
                    yield callee
                    self._resume(block)
                    evaluator.define(instruction.result, callee.result)
                else:
                    evaluator.evaluate(instruction)
            self._leave(block)
        self._close_loops()
        self._return(outer_variables)
        self._running.remove(self._call.function)

    def _can_expand(self, function: int) -> bool:
        return function not in self._running and bool(self._walker.blocks(function).code)

    def _expand(self, instruction: Instruction) -> _Expansion:
        function, *arguments = instruction.ids
        call = self._call._replace(function=function, caller=self._call, instruction=instruction)
        values = [self._evaluator.value(argument) for argument in arguments]
        return _Expansion(self._walker, self._evaluator, call, values, self._running)

    def _resume(self, block: int) -> None:
        """Make this expansion the current one again, at the start of a block or after a call."""
        self._builder.call, self._evaluator.values = self._call, self._values
        self._builder.guards = self._branches_of(self._blocks.guards[block]) or self._outer_guards

    def _branches_of(self, blocks: Iterable[int]) -> list[SpirvNode]:
        return [self._branches[block] for block in blocks if block in self._branches]

    def _enter(self, block: int) -> None:
        """Merge the variables and evaluate the phis at the start of a block."""
        code = self._blocks.code[block]
        self._builder.instruction = code[0]
        if block:
            self._evaluator.memory = self._merged_memory(block)
        if block in self._open_loops:
            self._end_loop(*self._open_loops[block])
        first_order = self._builder.node_count + 1
        if loop := self._blocks.loops.get(block):
            self._open_loops[loop.merge] = loop, first_order, self._loop_variables(loop)
        for instruction in code[1:]:
            if instruction.op != "Phi":
                break
            self._phi(block, instruction)

    def _leave(self, block: int) -> None:
        """Record the variables at the end of a block, and its branch or its return value."""
        terminator = self._blocks.code[block][-1]
        self._memory_after[block] = self._evaluator.memory
        for phi, id in self._back_edges.get(block, ()):
            phi.arguments.append(self._evaluator.value(id))
        if terminator.op == "ReturnValue":
            self._returned[block] = self._evaluator.value(terminator.ids[0])
        elif terminator.op in ("BranchConditional", "Switch"):
            condition = self._evaluator.value(terminator.ids[0])
            self._branches[block] = self._builder.node(Op.BRANCH, [condition])

    def _return(self, outer_variables: list[int]) -> None:
        """Merge the function's returns, and forget its local variables."""
        exit = self._blocks.exit
        ways = self._blocks.predecessors[exit]
        memory = self._merged_memory(exit) if ways else self._evaluator.memory
        self._evaluator.memory = {variable: memory[variable] for variable in outer_variables}
        if self._returned:
            results = [self._returned.get(block, UNDEFINED) for block in ways]
            type = self._binary.definitions[self._call.function].type
            self.result = self._merged(exit, results, type)

    def _merged_memory(self, block: int) -> Memory:
        first, *others = [self._memory_after[way] for way in self._blocks.predecessors[block]]
        memory = dict(first)
        changed = {
            variable
            for other in others
            for variable, value in other.items()
            if value is not first.get(variable)
        }
        for variable in sorted(changed):
            choices = [way.get(variable, UNDEFINED) for way in (first, *others)]
            memory[variable] = self._merged(block, choices, self._type_in(variable), variable)
        return memory

    def _type_in(self, variable: int) -> int:
        return self._binary.contents(self._binary.definitions[variable])

    def _merged(self, block: int, choices: list[Value], type: int, variable: int = 0) -> Value:
        """Return the value that the edges into a block give, with a phi only if they differ."""
        distinct = set(choices) - {UNDEFINED}
        if len(distinct) <= 1:
            return distinct.pop() if distinct else UNDEFINED
        merge = self._builder.merge(choices, type, variable)
        merge.deciders = lambda outcomes: self._branches_of(self._blocks.deciders(block, outcomes))
        return merge

    def _phi(self, block: int, phi: Instruction) -> None:
        blocks, self._builder.instruction = self._blocks, phi
        ids = dict(zip(map(blocks.position.get, phi.words[1::2]), phi.words[::2], strict=False))
        choices = [self._evaluator.value(ids.get(way, 0)) for way in blocks.predecessors[block]]
        value = self._merged(block, choices, phi.type)
        if loop := blocks.loops.get(block):
            value = self._builder.merge([value], phi.type)
            self._back_edges.setdefault(loop.latch, []).append((value, ids.get(loop.latch, 0)))
        self._evaluator.define(phi.result, value)

    def _loop_variables(self, loop: BlockLoop) -> dict[int, Merge]:
        """Give each variable that a loop may change a value that can also come by the back edge."""
        memory = self._evaluator.memory
        written = self._walker.written_by(self._blocks.body(loop))
        pointers = [self._values.get(id) for id in written]
        written |= {value.variable for value in pointers if isinstance(value, Pointer)}
        merges = {
            variable: self._builder.merge([memory[variable]], self._type_in(variable), variable)
            for variable in sorted(written & memory.keys())
        }
        memory.update(merges)
        return merges

    def _end_loop(self, loop: BlockLoop, first_order: int, variables: Iterable[int]) -> None:
        """Make the values that leave a loop depend on the loop's exit conditions.

        Lanes may leave in different iterations, and so with different values.
        """
        exits, memory = self._branches_of(self._blocks.exits(loop)), self._evaluator.memory

        def after_loop(value: Value, type: int, variable: int = 0) -> Value:
            if isinstance(value, Pointer):
                return value
            merge = self._builder.merge([value], type, variable)
            merge.deciders, merge.loop_start = lambda _: exits, first_order
            return merge

        for variable in variables:
            memory[variable] = after_loop(memory[variable], self._type_in(variable), variable)
        for id in self._blocks.escaping(loop):
            if id in self._values:
                self._values[id] = after_loop(self._values[id], self._binary.definitions[id].type)

    def _close_loops(self) -> None:
        """Give the phi of each loop variable the value that comes by the back edge."""
        for loop, _, merges in self._open_loops.values():
            for variable, merge in merges.items():
                merge.arguments.append(self._memory_after[loop.latch][variable])
