"""The folded slice as it stands after a step, and the order in which its nodes are drawn."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from typing import TYPE_CHECKING

import networkx as nx

from ..dataflow.graph import Dataflow
from ..dataflow.node import Node, Op
from ..ir.blocks import head
from ..ir.edits import History
from ..ir.tokens import references
from .folds import Folding

if TYPE_CHECKING:
    Picture = nx.DiGraph[Node]
else:
    Picture = nx.DiGraph
"""A graph whose edges run from a value to its user.

An edge's `operand` is False if the edge passes through a call or memory. A node's `text` is its
statement at the step, or empty if it has no statement.
"""


class AddedNode(Node):
    """A statement that a pass adds beside the statement of a node, or as a global for it."""

    def __init__(self, statement: int, beside: Node, is_global: bool):
        super().__init__(Op.ADDRESS, (), statement)
        self.statement = statement
        self.beside = beside
        self.is_global = is_global

    @property
    def function(self) -> str:
        return "" if self.is_global else self.beside.function


class Pictures:
    """The picture of one slice of the graph at each step.

    The same nodes are drawn at every step, so that a picture before and one after line up.
    """

    def __init__(self, folding: Folding, history: History | None):
        self._history = history
        self._unedited = _folded(folding)
        self._added: dict[tuple[int, Node | None], AddedNode] = {}
        self._pictures: dict[int, Picture] = {}
        self._edited_at = sorted({step for node in self._unedited for step in self._steps_of(node)})

    def at(self, step: int) -> Picture:
        """Return the picture after `step`. Steps that do not edit the slice share one picture."""
        step = max((edited for edited in self._edited_at if edited <= step), default=0)
        if step not in self._pictures:
            picture = self._pictures[step] = self._unedited.copy()
            for node in self._unedited:
                self._apply_edits(picture, node, step)
        return self._pictures[step]

    def _statements_of(self, node: Node) -> list[int]:
        """Return a node's statement and the statements that are added beside it, in text order."""
        history, statement = self._history, node.statement
        if history is None or statement is None or statement < 0:
            return []
        added = [edit.id for edit in history.inserted.get(statement, ())]
        return (
            sorted([statement, *added], key=history.positions.__getitem__) if added else [statement]
        )

    def _steps_of(self, node: Node) -> Iterator[int]:
        """Yield the steps that edit a node's statements, or a new global that they name."""
        for statement in self._statements_of(node):
            assert self._history, "only IR has statements that passes edit"
            for step, text in self._history.versions.get(statement, ()):
                yield step
                for name in self._globals_in(text):
                    yield from (step for step, _ in self._history.versions[name])

    def _globals_in(self, text: str) -> list[int]:
        new_globals = self._history.new_globals if self._history else {}
        return [new_globals[name] for name in references(text) if name in new_globals]

    def _added_node(self, statement: int, beside: Node, is_global: bool = False) -> AddedNode:
        key = statement, None if is_global else beside
        return self._added.setdefault(key, AddedNode(statement, beside, is_global))

    def _apply_edits(self, picture: Picture, node: Node, step: int) -> None:
        """Put the statements that stand for a node after a step in its place, as a chain."""
        history, statements = self._history, self._statements_of(node)
        if history is None or not statements:
            return
        chain = {
            node if statement == node.statement else self._added_node(statement, node): text
            for statement in statements
            if (text := history.text(statement, step))
        }
        if list(chain) != [node]:
            self._replace_by_chain(picture, node, chain, step)
        for link, text in chain.items():
            picture.add_node(link, text=text)
        for _, text in history.versions.get(statements[-1], ()) if chain else ():
            for variable in self._globals_in(text):
                if declaration := history.text(variable, step):
                    name = self._added_node(variable, node, is_global=True)
                    picture.add_node(name, text=declaration)
                    if text in chain.values():
                        picture.add_edge(name, list(chain)[-1], operand=True)

    def _replace_by_chain(
        self, picture: Picture, node: Node, chain: dict[Node, str], step: int
    ) -> None:
        """Replace a node in the picture by the chain of statements that a pass made of it.

        Each user is connected to the link that its statement names after the step, or else to the
        last link.
        """
        assert self._history, "only IR has statements that passes edit"
        values = {value: edge for value, edge in picture.pred[node].items() if value is not node}
        users = {user: edge for user, edge in picture.succ[node].items() if user is not node}
        picture.remove_node(node)
        if not chain:
            for value, user in product(values, users):
                is_operand = values[value]["operand"] and users[user]["operand"]
                picture.add_edge(value, user, operand=is_operand)
            return
        links = list(chain)
        results = {head(text)[0]: link for link, text in chain.items()}
        picture.add_edges_from((value, links[0], edge) for value, edge in values.items())
        picture.add_edges_from(pairwise(links), operand=True)
        for user, edge in users.items():
            text = self._history.text(user.statement, step) if user.statement is not None else ""
            named = (results[name] for name in references(text) if name in results)
            link = next((link for link in named if link is not user), links[-1])
            picture.add_edge(link, user, **edge)


def _folded(folding: Folding) -> Picture:
    """Return a node for each fold, with edges that pass through what is hidden."""
    picture = Picture()
    picture.add_nodes_from(reversed(folding.members), text="")
    for drawn, members in folding.members.items():
        for member in members:
            for value, is_operand in _visible_inputs(member, folding):
                if (source := folding.drawn_as[value]) is not drawn:
                    picture.add_edge(source, drawn, operand=is_operand)
    return picture


def _visible_inputs(node: Node, folding: Folding) -> Iterator[tuple[Node, bool]]:
    """Yield the nearest inputs that are not hidden, and whether each is a direct operand."""
    pending = [node]
    for user in pending:
        for value in user.inputs():
            if value not in folding.hidden:
                if value in folding.drawn_as:
                    yield value, value in user.operands or user.op is Op.ADDRESS
            elif value not in pending:
                pending.append(value)


def nodes_between(picture: Picture, ends: Iterable[Node]) -> set[Node]:
    """Return some nodes of a picture, with every node on a path from one of them to another."""
    chosen = {node for node in ends if node in picture}
    below = set[Node]().union(*(nx.descendants(picture, node) for node in chosen))
    above = set[Node]().union(*(nx.ancestors(picture, node) for node in chosen))
    return chosen | (above & below)


def drawing_order(graph: Dataflow, pictures: Iterable[Picture]) -> list[Node]:
    """Return one order for the nodes of several pictures: function by function, callers first.

    Within a function each value stands just above its first use, which keeps the lanes short.
    """
    union: Picture = nx.compose_all(list(pictures))
    ranks = {node: _rank(graph, node) for node in union}
    functions = {node: node.function for node in union}
    function_ranks: dict[str, int] = {}
    for node in sorted(union, key=ranks.__getitem__):
        function_ranks.setdefault(functions[node], len(function_ranks))
    union.remove_edges_from(
        [
            (value, user)
            for value, user in union.edges
            if functions[value] not in ("", functions[user])
        ]
    )
    if any(ranks[value] >= ranks[user] for value, user in union.edges):
        _break_cycles(union, ranks)
    values = {node: list(inputs) for node, inputs in union.pred.items()}

    def needs(node: Node) -> Iterator[Node]:
        return iter(sorted(values[node], key=lambda value: (not values[value], ranks[value])))

    def sort_key(end: Node) -> tuple[object, ...]:
        """Order the nodes that nothing uses. An unused handle comes last in its function."""
        return function_ranks[functions[end]], not values[end], ranks[end]

    order: dict[Node, None] = {}
    for end in sorted((node for node, users in union.succ.items() if not users), key=sort_key):
        path = [(end, needs(end))]
        while path:
            if value := next((value for value in path[-1][1] if value not in order), None):
                path.append((value, needs(value)))
            else:
                order[path.pop()[0]] = None
    return list(order)


def _break_cycles(picture: Picture, ranks: dict[Node, tuple[int, int]]) -> None:
    """Remove the edges by which a loop's joins take their values from further down."""
    for component in list(nx.strongly_connected_components(picture)):
        edges = picture.out_edges(component)
        picture.remove_edges_from(
            [
                (value, user)
                for value, user in edges
                if user in component and ranks[value] >= ranks[user]
            ]
        )


def _rank(graph: Dataflow, node: Node) -> tuple[int, int]:
    """Return the sort key that puts nodes in program order.

    An added statement comes just before the node that it was added for.
    """
    if isinstance(node, AddedNode):
        return graph.rank(node.beside) * 2 - 1, node.id
    return graph.rank(node) * 2, 0
