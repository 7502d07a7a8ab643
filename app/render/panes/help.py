"""Draws the help page, which describes the pane in front, then the keys, then the glossary."""

from collections.abc import Mapping, Sequence

from ..rows import Content, Row, paragraph


def help_page(
    lead: tuple[str, str],
    keys: Mapping[str, Sequence[tuple[str, str]]],
    glossary: Mapping[str, str],
    width: int,
) -> Content:
    rows = [Row([(lead[0], "title")]), *paragraph(lead[1], width)]
    for group, entries in keys.items():
        rows += [Row(), Row([(group, "title")])]
        rows += [
            row
            for key, title in entries
            for row in paragraph(title, width, "", [(f"  {key:<12}", "key")])
        ]
    rows += [Row(), Row([("Glossary", "title")])]
    rows += [
        row
        for word, meaning in glossary.items()
        for row in paragraph(meaning, width, "", [(f"  {word:<20}", "name")])
    ]
    return Content("Help", rows)
