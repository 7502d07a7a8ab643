"""Tests that a visitor of `serve` can neither open nor write a file."""

import asyncio
import os

import pytest
from textual import events

from bindscope.app.cli.commands.serve import guest_catalog
from bindscope.app.cli.main import parse
from bindscope.app.course.catalog import OfferKind
from bindscope.app.render.theme import find_theme
from bindscope.app.tui.actions import BY_NAME
from bindscope.app.web.guest import guest_app
from bindscope.compiler.compilers.clang import verify as clang_verify

from modules import hostile_module
from screen import using


async def test_a_visitor_reaches_only_what_was_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    searches = []
    monkeypatch.setattr(clang_verify, "find_clang", searches.append)
    (tmp_path / "[b]given.ll").write_text(hostile_module())
    catalog = guest_catalog(parse(["serve", "[b]given.ll"])[1])
    os.unlink("[b]given.ll")
    async with using(guest_app(catalog, find_theme("dark"))) as user:
        gallery = user.app.screen
        await user.press("o")
        assert user.app.screen is gallery
        assert "off in a served session" in user.text
        assert OfferKind.FILE not in {offer.kind for offer in catalog.offers()}
        await user.press("enter")
        await user.sees("LLVM agrees")
        explorer = user.app.screen
        await user.press("a t")
        assert "(edited)" in user.text
        on_host = [action for action in BY_NAME.values() if action.on_host]
        assert {action.name for action in on_host} == {
            "save",
            "compare",
            "picture",
            "pick_file",
        }
        for action in on_host:
            await user.press("n " + action.keys.partition(",")[0])
            assert "off in a served session" in user.text
            assert user.app.screen is explorer
            await user.app.run_action(f"do('{action.name}')", explorer)
            assert user.app.screen is explorer
        offered = " ".join(command.title for command in user.app.get_system_commands(explorer))
        assert not any(word in offered for word in ("Save", "Compare", "Screenshot", "Open a file"))
    assert (os.listdir(), searches) == ([], [])


@pytest.mark.parametrize("keys", ["q", "ctrl+q", "enter q"])
async def test_a_visitor_is_asked_before_the_session_ends(keys):
    catalog = guest_catalog(parse(["serve", "--present"])[1])
    async with using(guest_app(catalog, find_theme("dark"))) as user:
        assert user.app.palette.name == "high-contrast"
        await user.press(f"{keys} q")
        assert "End your session?" in user.text
        await user.press("escape")
        assert ("End your session?" in user.text, user.app.return_code) == (False, None)
        await user.press("q")
        user.app.post_message(events.Key("y", "y"))
        async with asyncio.timeout(30):
            while user.app.return_code is None:
                await asyncio.sleep(0.01)
    assert user.app.return_code == 0
