"""`make screenshot`: draws docs/screenshot.svg from the real app."""

import asyncio
import re
from pathlib import Path

from bindscope.app import arguments, launch
from bindscope.app.library import Library
from bindscope.app.settings import Settings
from bindscope.app.theme import find_theme
from bindscope.app.tui import Bindscope


async def main() -> None:
    start = launch.STARTS[""](arguments.parse(["sample:heap-counters", "--step", "7"]))
    app = Bindscope(start, Library(), Settings(), find_theme("dark"))
    async with app.run_test(size=(160, 48)) as pilot:
        await pilot.pause(1)
        await app.workers.wait_for_complete()
        await pilot.pause()
        picture = app.screen.picture()
    Path(__file__).with_suffix(".svg").write_text(re.sub(r"terminal-\d+", "terminal", picture))


asyncio.run(main())
