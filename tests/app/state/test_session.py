"""Tests stepping, switching stages, undoing and hiding answers, without a screen."""

import pytest

from bindscope.app.render.rows import Pick, PickKind
from bindscope.app.state.hide_answers import hide_answers
from bindscope.app.state.session import Session
from bindscope.app.state.workspace import open_workspace
from bindscope.compiler.graph.named import find_named
from bindscope.compiler.model.change import Bind

from modules import places, sample


def session_of(name):
    return Session(open_workspace(sample(name)))


def move(session, name, binding):
    resource = find_named(session.trace, name).resource
    changes = [(session.stage, Bind(resource.id, 0, binding))]
    session.replace(session.whole.edited(f"{name} to {binding}", changes))


@pytest.mark.parametrize(("wanted", "reached"), [(-1, 0), (0, 0), (4, 4), (11, 11), (12, 11)])
def test_going_stops_at_either_end(wanted, reached):
    session = session_of("implicit-gaps")
    session.go(wanted)
    assert session.view.step == reached


def test_each_stage_keeps_its_step():
    session = session_of("stage-collision")
    session.go(2)
    session.switch(1)
    assert (session.view.step, session.trace) == (0, session.whole.traces[1])
    session.go(1)
    session.switch(0)
    assert (session.view.step, session.trace) == (2, session.whole.traces[0])


def test_following_a_resource_goes_to_the_step_that_numbers_it():
    session = session_of("implicit-gaps")
    session.select(find_named(session.trace, "Probes"))
    session.follow_selection()
    assert (session.view.step, session.resource.label) == (4, "Probes")


def test_undo_and_redo_walk_the_edits_in_order():
    session = session_of("implicit-gaps")
    assert (session.undo(), session.redo()) == (False, False)
    move(session, "Lights", 7)
    move(session, "Frame", 8)
    seen = []
    for action in (session.undo,) * 3 + (session.redo,) * 3:
        seen.append((action(), len(session.whole.edits)))
    assert seen == [(True, 1), (True, 0), (False, 0), (True, 1), (True, 2), (False, 2)]
    assert places(session.trace)["Frame"] == "0:8"


def test_a_new_edit_discards_what_was_undone():
    session = session_of("implicit-gaps")
    move(session, "Lights", 7)
    session.undo()
    move(session, "Frame", 8)
    assert (session.redo(), session.whole.edits) == (False, ("Frame to 8",))


def test_a_bind_from_the_command_line_can_be_undone():
    session = Session(open_workspace(sample("implicit-gaps")).rebound(["Lights=0:7"]))
    assert places(session.trace)["Lights"] == "0:7"
    assert (session.undo(), places(session.trace)["Lights"]) == (True, "0:0")


def test_an_edit_keeps_the_step_and_the_selected_resource():
    session = session_of("implicit-gaps")
    session.go(3)
    session.select(find_named(session.trace, "Frame"))
    move(session, "Lights", 7)
    assert (session.view.step, session.resource.label) == (3, "Frame")


def test_every_change_is_announced():
    session, steps = session_of("implicit-gaps"), []
    session.on_change = lambda: steps.append(session.view.step)
    session.go(2)
    assert steps[-1] == 2


def test_a_horizon_is_the_last_step_whose_result_shows():
    hidden = hide_answers(open_workspace(sample("implicit-gaps")), {0: 3})
    (trace,) = hidden.traces
    placed = {resource.label for resource in trace.resources.values() if resource.place}
    assert placed == {"Output", "Normals", "Lights"}
    assert [step.rule == "concealed" for step in trace.steps] == [False] * 3 + [True] * 8


def test_hiding_drops_the_findings_and_leaves_other_stages_alone():
    workspace = open_workspace(sample("stage-collision"))
    hidden = hide_answers(workspace, {1: 0})
    assert (len(workspace.findings) > 0, list(hidden.findings)) == (True, [])
    assert [old is new for old, new in zip(workspace.traces, hidden.traces, strict=True)] == [
        True,
        False,
    ]
    assert hide_answers(workspace, {}) is workspace


def test_stepping_stops_at_the_horizon_until_the_answers_are_shown():
    session = session_of("implicit-gaps")
    session.go(9)
    session.hide_steps_after({0: 3})
    assert session.view.step == 3
    session.reveal_answers()
    session.go(9)
    assert (session.view.step, session.workspace) == (9, session.whole)


def test_a_selection_brings_only_a_finding_that_is_about_it():
    session = session_of("type-collision")
    session.select(find_named(session.trace, "Target"))
    assert session.finding.code == "type-collision"
    session.select(find_named(session.trace, "Offsets"))
    assert session.finding is None
    session.pick(Pick(PickKind.STATEMENT, 0))
    assert (session.resource, session.finding) == (None, None)
