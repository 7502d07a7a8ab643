"""Tests that an edit, a reload or a switch of compilers makes the right new workspace."""

from bindscope import legalize
from bindscope.app.state.workspace import open_workspace
from bindscope.compiler.checks.ignoring import parse_ignore
from bindscope.compiler.compilers.clang.record import CLANG

from modules import TEXTURE, Shader, places, sample


def moves(workspace):
    return [{change.new.label for change in changes} for changes in workspace.differences]


def test_only_errors_and_warnings_mark_resources():
    collision = open_workspace(sample("type-collision"))
    resources = collision.traces[0].resources
    assert set(collision.severities[0].values()) == {"error"}
    assert {resources[id].where for id in collision.severities[0]} == {"0:0"}
    heaps = open_workspace(sample("heap-overlap"))
    assert ({finding.severity for finding in heaps.findings}, heaps.severities) == ({"note"}, [{}])


def test_edits_are_compared_with_the_module_as_read_and_leave_it_unchanged():
    read = open_workspace(sample("implicit-gaps"))
    edited = read.rebound(["Frame=0:8"]).rebound(["Output=1:0"])
    assert edited.unedited is read
    assert edited.edits == ("--bind Frame=0:8", "--bind Output=1:0")
    assert moves(edited) == [{"Frame", "Output", "Probes"}]
    assert (read.edits, places(read.traces[0])["Frame"]) == ((), "0:4")


def test_a_reload_drops_the_edits_and_is_compared_with_the_module_as_read():
    edited = open_workspace(sample("implicit-gaps")).rebound(["Frame=0:8"])
    reloaded = edited.reloaded(sample("implicit-gaps"))
    assert (reloaded.edits, moves(reloaded)) == ((), [set()])
    assert reloaded.comparison.title == "since the file changed"


def test_an_edit_keeps_the_ignores():
    ignoring = open_workspace(sample("type-collision"), ignores=[parse_ignore("type-collision")])
    codes = {finding.code for finding in ignoring.rebound(["Offsets=0:9"]).findings}
    assert "type-collision" not in codes


def test_switching_compilers_names_both_in_order():
    switched = open_workspace(sample("dxc-to-clang")).switched(CLANG, may_run_clang=False)
    assert switched.comparison.title == "from DXC to clang"
    assert switched.traces[0].program.compiler is CLANG
    assert switched.annotations


def test_a_comparison_is_for_one_stage_only():
    workspace = open_workspace(sample("stage-collision"))
    compared = workspace.against(1, "old", sample("implicit-gaps")[0])
    assert [bool(changes) for changes in compared.differences] == [False, True]
    assert compared.comparison.findings is None


def test_a_resource_in_an_error_and_a_warning_is_marked_as_an_error():
    shader = Shader()
    shader.write(shader.explicit("Out", 0, 0, range=4, index=shader.thread()))
    shader.read(shader.explicit("In", 0, 0, TEXTURE))
    workspace = open_workspace([legalize(shader.text)])
    assert {finding.severity for finding in workspace.findings if "Out" in finding.resources} == {
        "error",
        "warning",
    }
    assert set(workspace.severities[0].values()) == {"error"}
