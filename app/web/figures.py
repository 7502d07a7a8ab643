"""Turns panes into HTML that fits the page's width, and a theme into CSS for screen and print."""

from collections.abc import Callable, Iterable
from html import escape

from ..render.rows import Content, Fragment, Row, visible
from ..render.theme import Theme, find_theme

_WIDTHS = {"narrow": 42, "medium": 86, "wide": 128}
"""The widths, in cells, at which a grid is drawn. export.css shows the widest that fits."""
_UNWRAPPED = 100_000
_INK = "#1a1a1a"

Render = Callable[[int], Content]


def html_text(raw: str) -> str:
    return escape(visible(raw))


def flowing(render: Render, kind: str = "code") -> str:
    """Make a figure of a pane whose lines the browser may wrap."""
    content = render(_UNWRAPPED)
    return _figure(content.title, f'<div class="{kind}">{_rows(content.rows)}</div>')


def gridded(render: Render) -> str:
    """Make a figure of a pane with columns, which a browser cannot wrap, by drawing each width."""
    drawn: dict[str, list[str]] = {}
    for name, width in _WIDTHS.items():
        content = render(width)
        heading = [(part.replace("─", " "), role) for part, role in content.heading]
        rows = [Row(heading), *content.rows] if heading else content.rows
        drawn.setdefault(_rows(rows), []).append(name)
    grids = (f'<div class="grid {" ".join(names)}">{html}</div>' for html, names in drawn.items())
    return _figure(content.title, "".join(grids))


def _figure(title: str, body: str) -> str:
    return f"<figure><figcaption>{html_text(title)}</figcaption>{body}</figure>"


def _rows(rows: Iterable[Row]) -> str:
    return "".join(_element("p", row.tint, _fragments(list(row.fragments)) or " ") for row in rows)


def _fragments(fragments: list[Fragment]) -> str:
    while fragments and not fragments[-1][0].strip():
        fragments.pop()
    return "".join(
        _element("span", role, html_text(part)) if role and part.strip() else html_text(part)
        for part, role in fragments
    )


def _element(tag: str, role: str, html: str) -> str:
    return f'<{tag} class="{role}">{html}</{tag}>' if role else f"<{tag}>{html}</{tag}>"


def theme_styles(theme: Theme) -> str:
    """Return a theme as CSS. Print uses the light theme's colours, as printers drop backgrounds."""
    colors = "".join(f" --{name}: {color};" for name, color in theme.colors.items())
    roles = "".join(
        f".{role} {{ {style.get_html_style()} }}\n" for role, style in theme.roles.items()
    )
    inks = "".join(
        f".{role} {{ {style.get_html_style()} }}\n"
        for role, style in find_theme("light").roles.items()
        if not (style.bgcolor or style.reverse or role in ("lane", "border"))
    )
    paper = f":root {{ --background: #fff; --panel: #fff; --text: {_INK}; --accent: {_INK} }}\n"
    return f"@media screen {{\n:root {{{colors} }}\n{roles}}}\n@media print {{\n{paper}{inks}}}\n"
