"""Matching the resources of two layouts where names are missing."""

from bindscope import diff

SHADER = """layout(binding=0) readonly buffer In {{ float a[]; }} source;
    layout(binding=1) readonly buffer Extra {{ float b[]; }} spare;
    layout(binding={}) {} Out {{ float c; }} target; shared float kept;
    void main() {{ kept = source.a[0] + target.c; }}"""


def changes(old, new):
    return [(own.name, own.change) for own in diff(old, new)]


def test_stripping_names_changes_nothing(glsl):
    named, stripped = (glsl("comp", SHADER.format(2, "buffer"), *flags) for flags in ([], ["-g0"]))
    assert [resource.name for resource in stripped.layout()] == [None] * 3
    assert changes(named, stripped) == changes(stripped, named) == []


def test_a_change_under_stripped_names_keeps_the_known_name(glsl):
    named = glsl("comp", SHADER.format(2, "buffer"))
    retyped = glsl("comp", SHADER.format(2, "uniform"), "-g0")
    assert changes(named, retyped) == changes(retyped, named) == [("target", "retyped")]


def test_two_names_on_one_place_are_still_two_resources(glsl):
    text = SHADER.format(2, "buffer")
    old, new = glsl("comp", text), glsl("comp", text.replace("spare", "other"))
    assert changes(old, new) == [("other", "added"), ("spare", "removed")]
