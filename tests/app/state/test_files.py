"""Tests watching files, saving files, and the settings file."""

import json
import os
from pathlib import Path

import pytest
from hlsl import compute

from bindscope import InputError, load
from bindscope.app.state.saving import save
from bindscope.app.state.settings import Settings
from bindscope.app.state.watch import Watch

from modules import places


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shaders():
    """Load two shaders, of which only the first includes slot.h."""
    Path("slot.h").write_text("RWBuffer<float> Out : register(u1);")
    Path("a.hlsl").write_text(compute('#include "slot.h"', "Out[0] = 1;"))
    Path("b.hlsl").write_text(compute("RWBuffer<float> Out;", "Out[0] = 1;"))
    return [load(name, compiler="dxc") for name in ("a.hlsl", "b.hlsl")]


def test_a_change_is_reported_once_and_only_after_the_file_holds_still(shaders):
    watch = Watch(shaders)
    assert not watch.has_changed()
    Path("slot.h").write_text("RWBuffer<float> Out")
    assert not watch.has_changed()
    Path("slot.h").write_text("RWBuffer<float> Out : register(u12);")
    assert [watch.has_changed() for _ in range(3)] == [False, True, False]


def test_only_the_module_whose_header_changed_is_read_again(shaders):
    watch = Watch(shaders)
    Path("slot.h").write_text("RWBuffer<float> Out : register(u12);")
    assert [watch.has_changed() for _ in range(2)] == [False, True]
    first, second = watch.reread()
    assert (places(first), second is shaders[1]) == ({"Out": "u12"}, True)
    assert watch.reread()[0] is first


def test_a_new_header_that_cannot_be_read_is_watched_too(shaders):
    watch = Watch(shaders)
    Path("new.h").write_text("#error unfinished")
    Path("slot.h").write_text('#include "new.h"')
    assert [watch.has_changed() for _ in range(2)] == [False, True]
    with pytest.raises(InputError, match="unfinished"):
        watch.reread()
    Path("new.h").write_text("RWBuffer<float> Out : register(u3);")
    assert [watch.has_changed() for _ in range(2)] == [False, True]
    assert places(watch.reread()[0]) == {"Out": "u3"}


def test_saving_keeps_the_mode_and_leaves_no_draft():
    save("out", "old")
    os.chmod("out", 0o660)
    mode = os.stat("out").st_mode
    save("out", "new")
    assert (Path("out").read_text(), os.stat("out").st_mode) == ("new", mode)
    assert os.listdir() == ["out"]


def test_saving_refuses_any_input_under_any_name():
    Path("first").write_text("1")
    Path("second").write_text("2")
    os.link("second", "alias")
    with pytest.raises(InputError, match="this is an input"):
        save("alias", "lost", ["first", "second"])
    assert Path("alias").read_text() == "2"


def test_saving_refuses_a_read_only_file():
    Path("out").write_text("old")
    os.chmod("out", 0o444)
    with pytest.raises(InputError, match="cannot write it: the file is read-only"):
        save("out", "new")
    assert Path("out").read_text() == "old"


def test_a_finished_lesson_stays_finished_when_it_is_taken_again():
    settings = Settings(Path("settings.json"))
    assert settings.progress("sets") == (0, False)
    settings.remember_progress("sets", 0, True)
    settings.remember_progress("sets", 2, False, {1})
    later = Settings(Path("settings.json"))
    assert (later.progress("sets"), later.solved("sets")) == ((2, True), {1})


def test_two_running_apps_keep_each_others_settings():
    first, second = Settings(Path("settings.json")), Settings(Path("settings.json"))
    first.remember_progress("sets", 1, False)
    second.remember_progress("heaps", 2, False)
    first.remember_theme("light")
    later = Settings(Path("settings.json"))
    assert (later.progress("sets")[0], later.progress("heaps")[0], later.theme) == (1, 2, "light")


@pytest.mark.parametrize("damaged", ["{", "[]"])
def test_a_damaged_settings_file_is_kept_aside(damaged):
    Path("settings.json").write_text(damaged)
    settings = Settings(Path("settings.json"))
    assert settings.theme == "dark"
    settings.remember_theme("light")
    assert Path("settings.damaged").read_text() == damaged
    assert json.loads(Path("settings.json").read_text()) == {"version": 1, "theme": "light"}


def test_values_of_the_wrong_kind_count_as_unset():
    lessons = {"sets": {"page": -3, "done": "yes", "solved": [1, "2"]}, "heaps": 4}
    Path("settings.json").write_text(json.dumps({"theme": 1, "lessons": lessons}))
    settings = Settings(Path("settings.json"))
    assert (settings.theme, settings.solved("sets")) == ("dark", {1})
    assert [settings.progress(name) for name in lessons] == [(0, False)] * 2


def test_a_device_may_be_both_the_input_and_the_output():
    save(os.devnull, "discarded", [os.devnull])
    assert os.listdir() == []
