"""Draws a graph with one node on each row and one lane for each value that is still in use.

●        a value starts a lane          ├─●    a fork: the lane goes on to a later user
│ ●      lanes pass other nodes         ●─╯    a join: a second operand ends here
"""

from collections.abc import Callable, Iterable, Sequence

from ....compiler.dataflow.node import Node

NODE = "●"
_OPEN_BELOW = "●│├┤┼"
_OPEN_ABOVE = "●│├┤┼╰╯┴"
Cells = list[tuple[str, Node | None]]
"""The characters of a row, each with the node whose lane or edge it draws."""


def draw_lanes(
    order: Sequence[Node], users: Callable[[Node], Iterable[Node] | None], most: int
) -> list[Cells]:
    """Draw a graph's edges as vertical lanes, as `git log --graph` does, with a row per node.

    `users` gives None for a node that is not in this graph: its row only carries the lanes. Edges
    that point upward are left out, and so are lanes beyond `most`.
    """
    row_of = {node: row for row, node in enumerate(order)}
    lanes: list[Node | None] = []
    pending: dict[Node, set[Node]] = {}
    resting: set[int] = set()
    drawn = []
    for row, node in enumerate(order):
        cells: Cells = []
        for owner in lanes:
            cells += [(" " if owner is None else "│", owner), (" ", None)]
        node_users = users(node)
        if node_users is None:
            drawn.append(cells)
            resting = set()
            continue
        feeding = {
            at: owner
            for at, owner in enumerate(lanes)
            if owner is not None and node in pending[owner]
        }
        for owner in feeding.values():
            pending[owner].remove(node)
        ending = [at for at, owner in feeding.items() if not pending[owner]]
        # A lane that ended on the row above would look as if it led here.
        free = [at for at, owner in enumerate(lanes) if owner is None and at not in resting]
        home = ending[0] if ending else free[0] if free else len(lanes)
        if home == len(lanes):
            lanes.append(None)
            cells += [(" ", None), (" ", None)]
        _connect(cells, lanes, list(feeding), ending, home)
        cells[2 * home] = NODE, node
        for at in ending:
            lanes[at] = None
        pending[node] = {user for user in node_users if row_of.get(user, -1) > row}
        lanes[home] = node if pending[node] and home < most else None
        resting = {at for at in (*ending, home) if lanes[at] is None}
        drawn.append(cells)
    return drawn


def touches(above: Cells, below: Cells) -> bool:
    """Say whether a node is directly above another, so that their edge needs an extra row."""
    return any(upper[0] == lower[0] == NODE for upper, lower in zip(above, below, strict=False))


def through(above: Cells, below: Cells) -> Cells:
    """Return the lanes that run from one row into the next."""
    return [
        ("│", upper[1]) if upper[0] in _OPEN_BELOW and lower[0] in _OPEN_ABOVE else (" ", None)
        for upper, lower in zip(above, below, strict=False)
    ]


def _connect(
    cells: Cells,
    lanes: list[Node | None],
    feeding: list[int],
    ending: list[int],
    home: int,
) -> None:
    """Draw the line from the `feeding` lanes to the node in lane `home`. Some lanes end there."""
    left, right = min([*feeding, home]), max([*feeding, home])
    for column in range(2 * left, 2 * right + 1):
        at = column // 2
        source = lanes[left if at < home else right]
        if column % 2 or lanes[at] is None:
            cells[column] = "─", source
        elif at in feeding:
            glyphs = "╰╯┴" if at in ending else "├┤┼"
            cells[column] = glyphs[0 if at == left else 1 if at == right else 2], lanes[at]
