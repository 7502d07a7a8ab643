"""Tests the marks of the Steps pane at every step, and the windows that fold long lists."""

import pytest

from bindscope.app.render.panes.timeline import phases, timeline
from bindscope.app.render.rows import folds, plain, shares, window
from bindscope.app.render.view import View

from modules import sample

(TRACE,) = sample("implicit-gaps")


def lines(step):
    return [plain(row.fragments).strip() for row in timeline(View(TRACE, step), 80).rows]


def test_phases_number_their_steps_from_one():
    assert phases(TRACE) == [
        ("Reserve", range(1, 3)),
        ("Implicit", range(3, 6)),
        ("Variables", range(6, 11)),
        ("Requirements", range(11, 12)),
    ]


@pytest.mark.parametrize(
    ("step", "marks"),
    [(0, "▸▸▸▸"), (1, "▾▸▸▸"), (2, "▾▸▸▸"), (3, "✓▾▸▸"), (5, "✓▾▸▸"), (6, "✓✓▾▸"), (11, "✓✓✓▾")],
)
def test_a_phase_is_ticked_as_soon_as_the_next_phase_starts(step, marks):
    assert "".join(line[0] for line in lines(step) if not line[0].isdigit()) == marks


@pytest.mark.parametrize("step", range(12))
def test_only_the_current_step_is_marked_and_later_steps_are_muted(step):
    assert [line.split()[0] for line in lines(step) if "▶" in line] == [str(step)]
    rows = timeline(View(TRACE, step), 80).rows
    assert [row.pick.value for row in rows if row.selected] == [step]
    steps = [row for row in rows if plain(row.fragments).strip()[0].isdigit()]
    muted = [row.pick.value for row in steps if row.fragments[-1][1] == "muted"]
    assert muted == list(range(step + 1, 12))


def test_a_window_always_holds_its_centre_and_is_as_long_as_it_may_be():
    for length in (1, 7, 8, 9, 50):
        for centre in range(length):
            shown = window(length, centre, 8)
            assert (centre in shown, len(shown)) == (True, min(length, 8))


def test_a_fold_counts_its_hidden_rows_and_picks_the_nearest():
    (above,), (below,) = folds(range(3, 8), 10, "step", lambda index: index)
    assert (plain(above.fragments), above.pick) == ("  ⋯ 3 more steps", 2)
    assert (plain(below.fragments), below.pick) == ("  ⋯ 2 more steps", 8)
    assert folds(range(10), 10, "step", lambda index: index) == ([], [])


def test_small_wishes_are_met_and_the_others_share_the_rest():
    assert shares([20, 2, 30], 22) == [10, 2, 10]
    assert shares([3, 4], 22) == [3, 4]
