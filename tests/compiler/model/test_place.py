"""Places: how they are spelled and parsed, and when they overlap."""

import pytest

from bindscope.compiler.model.place import RegisterClass, parse_place, place_of


@pytest.mark.parametrize(
    ("register_class", "count", "spelled", "last"),
    [(None, 4, "1:3", 3), ("SRV", 1, "t3 space1", 3), ("UAV", 4, "u3-u6 space1", 6), ("CBV", 0, "b3+ space1", 2**32 - 1)],
)  # fmt: skip
def test_a_place_is_parsed_as_it_is_spelled(register_class, count, spelled, last):
    place = place_of(register_class and RegisterClass(register_class), count, 1, 3)
    assert (str(place), place.last, parse_place(spelled)) == (spelled, last, place.start)


@pytest.mark.parametrize("text", ["", "3", "x3", "0:4294967296", "t1 space"])
def test_what_is_no_place(text):
    assert parse_place(text) is None


def test_only_ranges_of_one_class_and_space_overlap():
    maps = place_of(RegisterClass.SRV, 4, 0, 2)
    others = ["t1", "t2", "t5", "t6", "u3", "t3 space1", "0:3"]
    assert [text for text in others if maps.overlaps(parse_place(text))] == ["t2", "t5"]
