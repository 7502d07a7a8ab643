"""Turns what the walk has made into a graph: divides nodes, drops trivial phis, sets operands."""

from collections.abc import Callable, Iterable
from itertools import count

from ....dataflow.accesses import handles_behind
from ....dataflow.node import Node, Op
from .builder import Builder
from .stage import Input
from .values import UNDEFINED, Composite, Constant, Merge, Pointer, SpirvNode, Value, nodes_in


class Linker:
    """Finishes the nodes once the whole walk is over, when every loop has its back edge."""

    def __init__(self, builder: Builder):
        self._builder = builder
        self._divided: set[SpirvNode] = set()
        self._replaced: dict[SpirvNode, Value] = {}
        """The merges that turned out to be trivial, each with its only value."""

    def link(self) -> list[SpirvNode]:
        """Return the accesses, the side effects and the handles, with all that they depend on."""
        roots = self._builder.roots
        reached = _closure(roots, self._divide)
        self._drop_trivial_merges([node for node in reached if isinstance(node, Merge)])
        nodes = _closure([root for root in roots if root.op is not Op.BRANCH], self._set_operands)
        nodes.sort(key=_position)
        self._number(nodes)
        self._mark_handles()
        return nodes

    def _divide(self, node: SpirvNode) -> Iterable[SpirvNode]:
        """Give the node of one part its arguments, and return the nodes among them."""
        if node.whole and node not in self._divided:
            self._divided.add(node)
            self._divide(node.whole)
            node.variable = node.whole.variable
            if not isinstance(node, Input):
                step = node.path[-1]
                node.arguments = [self._builder.part(value, step) for value in node.whole.arguments]
        return nodes_in(node.arguments)

    def _resolve(self, value: Value) -> Value:
        """Return the value that has replaced a trivial merge, or else the value itself."""
        passed = []
        while isinstance(value, Merge) and value in self._replaced:
            passed.append(value)
            value = self._replaced[value]
        for merge in passed:
            self._replaced[merge] = value
        return value

    def _drop_trivial_merges(self, merges: list[Merge]) -> None:
        merges.sort(key=_position)
        while True:
            kept = [merge for merge in merges if not self._drop_if_trivial(merge)]
            if len(kept) == len(merges):
                return
            merges = kept

    def _drop_if_trivial(self, merge: Merge) -> bool:
        """Replace a merge by its only value if it has just one, and say whether it did."""
        self._builder.spend(1)
        choices = set(map(self._resolve, merge.arguments)) - {merge, UNDEFINED}
        if len(choices) > 1 or (merge.loop_start and self._changes_by_iteration(merge)):
            return False
        self._replaced[merge] = choices.pop() if choices else UNDEFINED
        return True

    def _changes_by_iteration(self, leaving: Merge) -> bool:
        """Say whether a value that leaves a loop can differ from one iteration to the next."""
        pending, seen = list(nodes_in(leaving.arguments, self._resolve)), set()
        while pending:
            node = pending.pop()
            if node in seen or node.order < (leaving.loop_start or 0):
                continue
            if isinstance(node, Merge) and not node.deciders:
                return True
            self._builder.spend(1)
            seen.add(node)
            pending += nodes_in([*node.arguments, *self._conditions(node)], self._resolve)
        return False

    def _conditions(self, node: SpirvNode) -> list[Value]:
        """Return the conditions of the branches that choose among the values of a merge."""
        if not isinstance(node, Merge) or not node.deciders:
            return []
        choices = [self._resolve(value) for value in node.arguments]
        numbers = {choice: number for number, choice in enumerate(choices) if choice != UNDEFINED}
        return [branch.arguments[0] for branch in node.deciders(tuple(map(numbers.get, choices)))]

    def _set_operands(self, node: SpirvNode) -> Iterable[SpirvNode]:
        """Give a node its operands, and return the nodes that it needs."""
        values = node.arguments = [self._resolve(value) for value in node.arguments]
        if isinstance(node, Merge):
            node.conditions = [self._resolve(value) for value in self._conditions(node)]
            values = [*values, *node.conditions]
        elif isinstance(node, Input):
            node.settle()
        elif node.op is Op.HANDLE:
            values = node.arguments = [self._index_node(node, index) for index in values]
        node.resolve = self._resolve
        operands = list(dict.fromkeys(nodes_in(values, self._resolve)))
        node.operands = node.terms = operands
        if node.op is Op.JOIN and values and not operands:
            node.op = Op.CONSTANT
        return [*operands, *(guard for guard in node.guards if isinstance(guard, SpirvNode))]

    def _index_node(self, handle: SpirvNode, index: Value) -> SpirvNode:
        """Return a handle's index as a node, making a node if the index is another kind of value.

        Only a node can have a name and be judged for uniformity.
        """
        if isinstance(index, SpirvNode):
            return index
        op = Op.CONSTANT if isinstance(index, Constant) else Op.ARITHMETIC
        node = SpirvNode(op, [index], handle.origin, 0, handle.call)
        node.is_copy, node.order = True, handle.order - 1
        return node

    def _number(self, nodes: list[SpirvNode]) -> None:
        """Give each node a unique id.

        The first node of an instruction takes that instruction's position in the binary.
        """
        taken, spare = set(), count(self._builder.binary.length)
        for node in nodes:
            is_first = not node.is_copy and node.origin.at not in taken
            node.id = node.statement = node.origin.at if is_first else next(spare)
            taken.add(node.id)

    def _mark_handles(self) -> None:
        """Mark each indexed handle behind a value that is decorated `NonUniform`.

        Compilers differ in which of the values between the index and the access they decorate.
        """
        pointed_at = [
            value.target if isinstance(value, Pointer) else value
            for value in self._builder.decorated
            if isinstance(value, Pointer | Composite | SpirvNode)
        ]
        user = Node(Op.JOIN, list(nodes_in(pointed_at, self._resolve)))
        for handle in handles_behind(user):
            handle.is_marked = handle.is_marked or bool(handle.operands)


def _position(node: SpirvNode) -> tuple[int, bool]:
    return node.order, node.is_copy


def _closure(
    roots: list[SpirvNode], needs: Callable[[SpirvNode], Iterable[SpirvNode]]
) -> list[SpirvNode]:
    """Return the roots and all that they need, in an order that is the same in every run."""
    nodes, seen = list(roots), set(roots)
    for node in nodes:
        for needed in needs(node):
            if needed not in seen:
                seen.add(needed)
                nodes.append(needed)
    return nodes
