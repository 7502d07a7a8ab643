"""Tests the renderers without a screen."""

import random

import networkx as nx
import pytest
from hlsl import compute, outline

from bindscope import legalize
from bindscope.app.render.panes.lanes import draw_lanes
from bindscope.app.render.panes.listing import IrListing
from bindscope.app.render.rows import Pick, PickKind, fit, plain, width_of, wrap
from bindscope.app.state.session import Session
from bindscope.app.state.workspace import open_workspace
from bindscope.app.tui.pane_kinds import KINDS

from benchmarks.generate import generate
from modules import SAMPLES, sample


def drawn(edges, nodes):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(range(nodes))
    return [
        "".join(glyph for glyph, _ in row).rstrip()
        for row in draw_lanes(range(nodes), graph.successors, 99)
    ]


def test_forks_joins_and_crossings():
    assert drawn([(0, 1), (0, 2), (1, 4), (2, 3), (0, 5), (3, 5), (4, 5)], 6) == [
        "●",
        "├─●",
        "├─│─●",
        "│ │ ●",
        "│ ● │",
        "●─┴─╯",
    ]


def edges_read_from(rows):
    """Return the edges that a person would read from a drawing of lanes."""
    above, edges = {}, set()
    for node, row in enumerate(rows):
        below = {}
        for column, glyph in enumerate(row):
            if glyph in "●├┤┼╰╯┴" and column in above:
                edges.add((above[column], node))
            if glyph in "●│├┤┼":
                below[column] = node if glyph == "●" else above[column]
        above = below
    return edges


@pytest.mark.parametrize("seed", range(40))
def test_a_drawing_shows_exactly_the_graphs_edges(seed):
    rng = random.Random(seed)
    edges = {
        (source, target) for target in range(14) for source in range(target) if rng.random() < 0.18
    }
    assert edges_read_from(drawn(edges, 14)) == edges


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_loses_nothing_and_fits(seed):
    rng = random.Random(seed)
    fragments = [("".join(rng.choices("ab 影\x1b[", k=rng.randrange(30))), role) for role in "xyz"]
    width = rng.randrange(8, 30)
    lines = wrap(fragments, width, 2)
    assert "".join(map(plain, lines)).replace(" ", "") == plain(fragments).replace(" ", "")
    assert max(map(width_of, lines)) <= width == width_of(fit(fragments, width))


def test_a_word_that_no_line_can_hold_parts_at_its_punctuation():
    lines = wrap([("sharp = SamplerDescriptorHeap[NonUniformResourceIndex(m.sampler)];", "")], 28)
    assert [plain(line).strip() for line in lines] == [
        "sharp =",
        "SamplerDescriptorHeap[",
        "NonUniformResourceIndex(m",
        ".sampler)];",
    ]


@pytest.mark.parametrize("name", SAMPLES)
def test_nothing_is_cut_off_at_80_columns(name):
    session = Session(open_workspace(sample(name)))
    for step in range(len(session.trace.steps) + 1):
        session.go(step)
        for kind in KINDS.values():
            for row in kind.render(session, 76).rows:
                assert width_of([(plain(row.fragments).rstrip(), "")]) <= 76, plain(row.fragments)
                assert "…" not in plain(row.fragments).replace("…Heap", "")


def test_thousands_of_steps_and_slots_fold():
    session = Session(open_workspace([legalize(generate(1500, heaps=True))]))
    for step in (0, 700, 1200, len(session.trace.steps)):
        session.go(step)
        assert (
            max(
                len(kind.render(session, 100).rows)
                for name, kind in KINDS.items()
                if name != "findings"
            )
            < 130
        )
    assert "more resources" in plain(KINDS["sets"].render(session, 100).rows[-1].fragments)


def test_a_step_without_output_names_those_with_some_and_writes_few_of_them(monkeypatch):
    trace = legalize(generate(200))
    numbers = [number for number, step in enumerate(trace.steps, 1) if step.excerpt]
    kind, written = type(trace.steps[numbers[0] - 1]), []
    excerpt = kind.excerpt.fget
    monkeypatch.setattr(
        kind, "excerpt", property(lambda step: written.append(step) or excerpt(step))
    )
    (row,) = KINDS["output"].render(Session(open_workspace([trace])), 100).rows
    others = f"Steps from {numbers[0]} to {numbers[-1]} do."
    assert plain(row.fragments) == f"This step gives no output. {others}"
    assert len(written) <= 2 < sum(type(step) is kind for step in trace.steps)


def test_the_listing_marks_the_selected_statement_and_no_other():
    session = Session(open_workspace(sample("counters")))
    pick = Pick(PickKind.STATEMENT, next(iter(session.trace.code.handles)))
    session.pick(pick)
    listing = IrListing(session.view, 100)
    rows = [row for position in listing.walk(0) for row in listing.rows(position)]
    assert {row.pick for row in rows if row.selected} == {pick}


def test_sets_names_one_free_binding_and_a_run_of_them():
    declared = "".join(f"[[vk::binding({at})]] RWBuffer<uint> B{at};" for at in (0, 2, 6))
    session = Session(
        open_workspace([outline(compute(declared, "B0[0] = B2[0] + B6[0];"), "-spirv")])
    )
    session.go(len(session.trace.steps))
    lines = [plain(row.fragments).split() for row in KINDS["sets"].render(session, 80).rows]
    assert [words[0] for words in lines if words[-1:] == ["free"]] == ["1", "3-5"]


def test_each_line_of_stages_picks_the_resource_that_it_shows():
    declared = "[[vk::binding(0)]] RWBuffer<uint> First; [[vk::binding(0)]] RWBuffer<uint> Second;"
    both, one = (outline(compute(declared, body), "-spirv") for body in ("First[0] = Second[0];", "First[0] = 1;"))  # fmt: skip
    rows = KINDS["stages"].render(Session(open_workspace([both, one])), 100).rows
    picked = [both.resources[row.pick.value].label for row in rows if row.pick]
    assert list(dict.fromkeys(picked)) == ["First", "Second"]
