"""Wrapping loses no text, and the source pane's rows are the wrapped lines of its file."""

import random

import pytest

import bindscope
from bindscope.app.render.panes.hlsl import hlsl
from bindscope.app.render.rows import plain, width_of, wrap
from bindscope.app.render.view import View

PIECES = ("a", "word", " ", "    ", "\t", "long_name.member", "(", ", ", "日本語", "x" * 30)


def roles_by_character(fragments):
    return [(letter, role) for text, role in fragments for letter in text if not letter.isspace()]


@pytest.mark.parametrize("width", [6, 20, 47])
def test_wrapped_lines_fit_and_keep_every_character_in_its_role(width):
    rng = random.Random(width)
    for _ in range(200):
        fragments = [(piece, rng.choice("abc")) for piece in rng.choices(PIECES, k=12)]
        lines = wrap(fragments, width, 2)
        assert max(map(width_of, lines)) <= width
        wrapped = [fragment for line in lines for fragment in line]
        assert roles_by_character(wrapped) == roles_by_character(fragments)


def test_a_gap_that_passes_the_edge_still_separates_its_words():
    lines = wrap([("#define NAME\t\t\t", "keyword"), ("// why", "comment")], 20)
    assert list(map(plain, lines)) == ["#define NAME", "// why"]


def test_the_source_pane_has_every_row_of_a_long_line(tmp_path):
    comment = "//\t" + " ".join(f"word{number}" for number in range(40))
    path = tmp_path / "long.hlsl"
    path.write_text(f"{comment}\n[numthreads(1, 1, 1)] void main() {{}}\n")
    rows = hlsl(View(bindscope.load(path, compiler="dxc"), 0), 40).rows
    assert max(width_of(row.fragments) for row in rows) <= 40
    assert " ".join(plain(row.fragments) for row in rows).split()[:43] == [
        "1",
        *comment.split(),
        "2",
    ]
