"""Runs the examples in the docs, and compares the docs' tables with the code."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from hlsl import outline

from bindscope import check, legalize
from bindscope.app.cli.main import COMMANDS, command_module
from bindscope.app.course.glossary import GLOSSARY
from bindscope.app.course.lesson import read_lesson
from bindscope.app.render.theme import find_theme
from bindscope.app.tui.actions import BY_NAME
from bindscope.app.tui.pane_kinds import KINDS
from bindscope.compiler.checks.catalog import RULES
from bindscope.compiler.compilers.clang.record import CLANG
from bindscope.compiler.model.options import Options

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8")
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))
}


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


@pytest.mark.parametrize(
    "page", sorted(name for name, text in PAGES.items() if blocks(text, "console"))
)
def test_commands_print_what_is_shown(run, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("blur.hlsl").write_text(blocks(PAGES["README.md"], "hlsl")[0], "utf-8")
    if page == "findings.md":
        shutil.copy(ROOT / "tests/captures/crash.gfxr", "crash.gfxr")
        Path("cut.gfxr").write_bytes(Path("crash.gfxr").read_bytes()[:-1])
    if page == "ci.md":
        shutil.copytree(ROOT / "tests/formats/v1/project", "shaders")
        Path("shaders/bindscope.toml").write_text(blocks(PAGES[page], "toml")[0], "utf-8")
    for command, shown in re.findall(
        r"(?m)^\$ bindscope (.*)\n((?:[^$\n].*\n|\n)*)", "".join(blocks(PAGES[page], "console"))
    ):
        command, _, file = command.partition(" > ")
        status, out, err = run(*shlex.split(command))
        assert (status < 2, err) == (True, "")
        if file:
            Path(file).write_text(out, "utf-8")
        else:
            assert doctest.OutputChecker().check_output(
                shown, out, doctest.ELLIPSIS | doctest.DONT_ACCEPT_BLANKLINE
            ), out


@pytest.mark.parametrize("code", RULES)
def test_each_code_has_an_example_that_raises_it(code, request):
    section = PAGES["findings.md"].split(f"### {code}\n")[1].split("\n#")[0]
    if examples := blocks(section, "llvm"):
        text = f'@name = constant [2 x i8] c"A\\00"\n@other = constant [2 x i8] c"B\\00"\n@kept = global i32 0\ndefine void @f(i32 %n) {{\n{examples[0]}ret void\n}}\n'
        assert code in [finding.code for finding in check(legalize(text))]
    elif examples := blocks(section, "hlsl"):
        flags = examples[0].partition("\n")[0][2:] if examples[0].startswith("//") else ""
        assert code in [finding.code for finding in check(outline(examples[0], flags))]
    elif examples := blocks(section, "glsl"):
        trace = request.getfixturevalue("glsl")("vert", examples[0])
        assert code in [finding.code for finding in check(trace)]
    else:
        assert f"{RULES[code].severity}[{code}]" in blocks(section, "console")[0]


def test_the_python_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
    assert (failed, tried > 5) == (0, True)


def test_the_lesson_and_the_theme_shown(tmp_path):
    lesson, theme = blocks(PAGES["formats.md"], "toml")
    path = tmp_path / "a.toml"
    path.write_text(lesson, "utf-8")
    assert [page.step for page in read_lesson(str(path), Options(CLANG)).pages] == [0, 3]
    path.write_text(theme, "utf-8")
    assert not find_theme(str(path)).dark


def test_the_tables_are_whole():
    assert [
        word
        for word, meaning in GLOSSARY.items()
        if f"| {word} | {meaning} |" not in PAGES["glossary.md"]
    ] == []
    entries = [
        *(action.title for action in BY_NAME.values()),
        *(kind.help for kind in KINDS.values()),
    ]
    assert [entry for entry in entries if f"| {entry} |" not in PAGES["keys.md"]] == []


def anchors(text):
    """Return the anchors that GitHub gives to the headings of a page."""
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        for file, anchor in re.findall(r"\]\((?!https://)([^#)]*)#?([^)]*)\)", text):
            target = folder / (file or name)
            assert target.exists(), (name, file)
            assert not anchor or anchor in anchors(PAGES[target.name]), (name, file, anchor)


def test_the_readme_links_to_every_page():
    linked = re.findall(r"\]\(docs/([\w.]+\.md)", PAGES["README.md"])
    assert {"README.md", *linked} == set(PAGES)


def test_the_examples_of_help_that_use_samples_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = [
        example
        for name in COMMANDS
        for example in command_module(name).EXAMPLES
        if "sample:" in example
    ]
    assert len(examples) >= 6
    assert [example for example in examples if run(*example.split())[0] > 1] == []
