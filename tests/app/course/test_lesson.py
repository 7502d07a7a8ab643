"""Tests at which step each page of a lesson file stands."""

from bindscope.app.course.catalog import Catalog
from bindscope.app.course.lesson import read_lesson


def test_a_page_stands_before_its_question_or_else_where_the_last_page_ended(tmp_path):
    settings = ["", "step = 2", "", 'ask = "Probes"', "", 'step = "last"']
    pages = "".join(f'[[page]]\ntext = "Text."\n{setting}\n' for setting in settings)
    path = tmp_path / "lesson.toml"
    path.write_text(f'version = 1\ntitle = "T"\nmodules = ["sample:implicit-gaps"]\n{pages}')
    lesson = read_lesson(str(path), Catalog().sample_options)
    assert [page.step for page in lesson.pages] == [0, 2, 2, 3, 4, 11]
