"""Tests the renderers on both sides of each of their limits."""

from types import SimpleNamespace

import pytest

from bindscope import legalize
from bindscope.app.render.panes.occupancy import occupancy
from bindscope.app.render.panes.registers import bar
from bindscope.app.render.reports.changes import finding_changes
from bindscope.app.render.rows import plain
from bindscope.app.web.export import step_ranges

from modules import DXIL, UAV, Shader, sample


@pytest.mark.parametrize(("register", "gap"), [(6, " · " * 6), (7, " · ⋯7⋯ · ")])
def test_a_gap_is_drawn_register_by_register_up_to_six(register, gap):
    shader = Shader(DXIL)
    shader.write(shader.explicit("Out", 0, register, UAV))
    (row,) = bar(occupancy(legalize(shader.text)).occupants, 0, 80)
    assert plain(row.fragments) == f"  u {gap}[{register}] · ⋯"


def test_a_resource_is_shown_at_the_step_that_removes_it_and_not_after():
    shader = Shader()
    shader.explicit("Spare", 0, 0)
    shader.write(shader.explicit("Out", 0, 1))
    index = occupancy(legalize(shader.text, drop_unused=True))
    (leaver,) = index.leavers
    removal = index.occupants[leaver].until
    assert leaver in index.present(removal - 1, removal)
    assert leaver not in index.present(removal, removal + 1)


@pytest.mark.parametrize(
    ("severity", "now", "words"),
    [
        ("error", "ABD", ["now"]),
        ("error", "AD", ["gone", "new"]),
        ("note", "AD", ["now"]),
        ("note", "DE", ["gone", "new"]),
    ],
)
def test_a_fault_persists_with_two_of_its_resources_and_a_note_with_one(severity, now, words):
    old, new = (
        SimpleNamespace(code="code", severity=severity, resources=list(names), summary=names)
        for names in ("ABC", now)
    )
    assert [plain(row.fragments).split()[1] for row in finding_changes([old], [new], 80)] == words


@pytest.mark.parametrize(
    ("spelled", "steps"),
    [(None, range(12)), ("2:4", range(2, 5)), ("11:", range(11, 12)), (":0", range(1))],
)
def test_an_exported_range_includes_both_its_ends(spelled, steps):
    assert step_ranges(sample("implicit-gaps"), spelled) == [steps]
