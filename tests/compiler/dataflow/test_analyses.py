"""The analyses of the dataflow graph, on graphs that are small enough to write out."""

from itertools import count

from bindscope.compiler.dataflow.accesses import Action, accesses_through, handles_behind
from bindscope.compiler.dataflow.edits import edited
from bindscope.compiler.dataflow.graph import Dataflow
from bindscope.compiler.dataflow.node import Node, Op
from bindscope.compiler.dataflow.spelling import index_text


class Builder:
    def __init__(self):
        self.nodes, self._ids = [], count(1)

    def add(self, op, *operands, resource=None):
        node = Node(op, operands, next(self._ids))
        node.resource = resource
        self.nodes.append(node)
        return node

    @property
    def graph(self):
        return Dataflow(self.nodes, [[node for node in self.nodes if node.op is Op.HANDLE]])


def test_a_descriptor_passes_through_joins_and_addresses_but_not_through_arithmetic():
    built = Builder()
    first, second = (built.add(Op.HANDLE, resource=resource) for resource in (1, 2))
    write = built.add(Op.WRITE, built.add(Op.ADDRESS, built.add(Op.JOIN, first, second)))
    built.add(Op.READ, built.add(Op.ARITHMETIC, first))
    assert accesses_through(built.graph, first) == [(write, Action.WRITE)]
    assert list(handles_behind(write)) == [first, second]


def test_an_address_points_only_into_its_first_operand():
    built = Builder()
    buffer, other = (built.add(Op.HANDLE, resource=resource) for resource in (1, 2))
    read = built.add(Op.READ, built.add(Op.ADDRESS, buffer, other))
    assert accesses_through(built.graph, buffer) == [(read, Action.READ)]
    assert accesses_through(built.graph, other) == []


def test_an_edit_marks_only_the_chosen_handle_and_drops_a_resource_with_its_accesses():
    built = Builder()
    chosen, other, dropped = (built.add(Op.HANDLE, resource=resource) for resource in (1, 1, 2))
    kept_read = built.add(Op.READ, chosen)
    built.add(Op.READ, built.add(Op.ADDRESS, dropped))
    graph = edited(built.graph, {1}, {chosen.id})
    assert [(node.id, node.is_marked) for node in graph.nodes] == [
        (chosen.id, True),
        (other.id, False),
        (kept_read.id, False),
    ]
    assert not chosen.is_marked, "the graph before the edit stays as it was"


def test_an_index_that_cannot_be_spelled_goes_by_its_instruction():
    class Unspelled(Node):
        instruction = "OpPhi %uint %a %b"

    assert index_text(Node(Op.HANDLE, [Unspelled(Op.ARITHMETIC, ())])) == "OpPhi"
