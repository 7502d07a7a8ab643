"""The picture of a slice follows the edits of each step."""

import networkx as nx

from bindscope.compiler.graph.folds import fold
from bindscope.compiler.graph.picture import Pictures

from modules import DXIL, UAV, build


def test_a_handle_that_lowering_splits_in_two_becomes_a_chain_that_leads_to_its_user():
    (trace,) = build(("write", "explicit", "Out", 0, 0, UAV), triple=DXIL)
    graph = trace.program.ir.dataflow
    pictures = Pictures(fold(graph, graph.nodes, set(graph.nodes)), trace.code.history)
    picture = pictures.at(trace.layouts.last_step)

    def node_with(words):
        (node,) = (node for node, text in picture.nodes(data="text") if words in text)
        return node

    created, annotated = node_with("createHandleFromBinding"), node_with("annotateHandle")
    assert list(picture.successors(created)) == [annotated]
    assert nx.has_path(picture, annotated, node_with("store"))
