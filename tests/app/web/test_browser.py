"""Tests the exported page and the served app in headless Chromium."""

import socket
import subprocess
import sys

import pytest

from bindscope.app.render.theme import find_theme

from benchmarks.generate import generate
from modules import HOSTILE, hostile_module
from screen import contrast

SHOWN = HOSTILE.replace("\x1b", "\\1B")


def watched(browser):
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    seen = {"requests": [], "dialogs": [], "errors": []}
    page.on("request", lambda request: seen["requests"].append(request.url))
    page.on("dialog", lambda dialog: (seen["dialogs"].append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: seen["errors"].append(str(error)))
    return page, seen


def test_the_page_steps_by_arrow_keys_and_asks_for_nothing(run, browser, tmp_path):
    path = tmp_path / "out.html"
    assert run("export", "sample:heap-overlap", "-o", path, "--steps", "3:8")[0] == 0
    page, seen = watched(browser)
    page.goto(path.as_uri())
    assert "resource heap → 0:2" in page.inner_text("section.step:visible")
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    text = page.inner_text("section.step:visible")
    assert all(
        words in text
        for words in (
            "rewrite %mesh",
            "Sets\n",
            "Heap\n",
            "Def-use",
            "+   %mesh = handlefrombinding",
        )
    )
    assert "needs-mutable-descriptor" in page.inner_text("#findings")
    assert seen == {"requests": [path.as_uri()], "dialogs": [], "errors": []}


TEXTS = """() => {
    const found = new Map(), walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const parent = walker.currentNode.parentElement, style = getComputedStyle(parent);
        if (walker.currentNode.data.trim() && parent.checkVisibility())
            found.set(style.fontSize + style.color, style);
    }
    return [...found.values()]
        .map(style => [parseFloat(style.fontSize), style.color.match(/\\d+/g).map(Number)]);
}"""
OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll(".grid")]
    .filter(element => element.scrollWidth > element.clientWidth + 1).map(element => element.innerText)"""


def test_the_page_reflows_and_prints_dark_on_white(run, browser, tmp_path):
    path = tmp_path / "out.html"
    assert run("export", "sample:heap-counters", "-o", path)[0] == 0
    phone = browser.new_page(viewport={"width": 375, "height": 700}, is_mobile=True)
    page = browser.new_page()
    for viewer, width in ((phone, 375), (page, 640), (page, 820), (page, 1170)):
        viewer.set_viewport_size({"width": width, "height": 700})
        viewer.goto(f"{path.as_uri()}#7")
        assert viewer.evaluate("innerWidth") == width
        assert min(size for size, _ in viewer.evaluate(TEXTS)) >= 13
        assert viewer.evaluate(OVERFLOWING) == []
        assert viewer.locator(".grid:visible").count() == 3
        assert "…" not in viewer.inner_text("section.step:visible").replace("…Heap", "")
    page.set_viewport_size({"width": 718, "height": 1000})  # A4, less the usual margins.
    page.emulate_media(media="print")
    texts = page.evaluate(TEXTS)
    assert page.locator("section.step:visible").count() == 21
    assert min(size for size, _ in texts) >= 12  # 9 pt
    assert min(contrast(color, (255, 255, 255)) for _, color in texts) >= 4.5
    assert page.evaluate(OVERFLOWING) == []


def test_a_pipeline_is_exported_and_its_address_followed(run, browser, tmp_path):
    path = tmp_path / "out.html"
    assert run("export", "sample:stage-collision", "-o", path)[0] == 0
    page = browser.new_page(viewport={"width": 900, "height": 300})
    page.goto(path.as_uri())
    closing = page.inner_text("#findings")
    assert "error[stage-collision]" in closing
    assert (
        closing.index("Stages") < closing.index("cbuffer Camera") < closing.index("Picked.Append")
    )
    page.evaluate("location.hash = '#2.2'")
    page.wait_for_selector("section[data-step='2.2']:visible")
    assert "Picked.counter → 0:0" in page.inner_text("section.step:visible")
    page.evaluate("scrollTo(0, 400)")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("[scrollY, location.hash]") == [0, "#2.3"]


def test_a_name_stays_text_in_the_page(run, browser, tmp_path):
    (tmp_path / "<i>.ll").write_text(hostile_module())
    assert run("export", tmp_path / "<i>.ll", "-o", tmp_path / "out.html")[0] == 0
    page, seen = watched(browser)
    page.goto((tmp_path / "out.html").as_uri())
    assert SHOWN in page.inner_text("body")
    assert (page.locator("script").count(), page.locator("i").count(), seen["dialogs"]) == (
        1,
        0,
        [],
    )


def test_a_huge_module_needs_a_range(run, tmp_path):
    (tmp_path / "a.ll").write_text(generate(300))
    status, _, err = run("export", tmp_path / "a.ll", "-o", tmp_path / "out.html")
    assert (status, err.endswith("such as --steps 0:299\n")) == (2, True)


@pytest.fixture
def served(tmp_path):
    (tmp_path / "a.ll").write_text(hostile_module())
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "bindscope.app", "serve", "a.ll", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert f"http://127.0.0.1:{port} to this machine only" in server.stdout.readline()
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def test_the_served_app(browser, served):
    page, seen = watched(browser)
    painted = bytearray()
    page.on(
        "websocket",
        lambda ws: ws.on(
            "framereceived", lambda data: isinstance(data, bytes) and painted.extend(data)
        ),
    )

    def sees(words):
        for _ in range(3000):
            if words.encode() in painted:
                return painted.clear()
            page.wait_for_timeout(20)
        pytest.fail(f"{words!r} was never painted")

    page.goto(served)
    sees("From your instructor")
    page.wait_for_selector(".xterm-helper-textarea:focus", state="attached")
    page.keyboard.press("Home")
    page.keyboard.press("Enter")
    sees("type-collision")
    page.keyboard.press("g")
    sees(SHOWN)
    size = "Number(session.terminal.options.fontSize)"
    usual = page.evaluate(size)
    page.keyboard.press("T")
    page.wait_for_function(f"{size} > {1.5 * usual}")
    assert page.evaluate("session.terminal.cols >= 80 && session.terminal.rows >= 24")
    page.keyboard.press("T")
    page.wait_for_function(f"{size} == {usual}")
    page.keyboard.press("t")
    paper = "rgb({}, {}, {})".format(*bytes.fromhex(find_theme("light").colors["background"][1:]))
    for behind_the_cells in ("body", ".xterm-viewport"):
        color = f"getComputedStyle(document.querySelector('{behind_the_cells}')).backgroundColor"
        page.wait_for_function(f"{color} == '{paper}'")
    leaving = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(leaving) is False, "the browser must ask before a reload"
    assert (seen["dialogs"], seen["errors"]) == ([], [])
    assert all(url.startswith(served) for url in seen["requests"])
    assert page.request.get(served + "ws", headers={"Origin": "null"}).status == 403
