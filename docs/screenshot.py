"""`make screenshot` runs this script, which draws docs/screenshot.svg from the real app."""

import asyncio
import re
from pathlib import Path

from bindscope.app.cli.main import parse
from bindscope.app.course.catalog import Catalog
from bindscope.app.render.theme import find_theme
from bindscope.app.state.settings import Settings
from bindscope.app.tui.application import Bindscope
from bindscope.app.tui.explorer.saver import picture


async def main() -> None:
    command, arguments = parse(["sample:engine", "--step", "7"])
    start = command.start(arguments)
    app = Bindscope(start, Catalog(), Settings(), find_theme("dark"))
    async with app.run_test(size=(160, 48)) as pilot:
        await pilot.pause(1)
        await app.workers.wait_for_complete()
        await pilot.press("3", "slash", *"material.normal.id", "enter")
        await pilot.pause()
        svg = picture(app)
    Path(__file__).with_suffix(".svg").write_text(re.sub(r"terminal-\d+", "terminal", svg))


asyncio.run(main())
