"""Remembers the theme and the progress in the lessons between runs."""

import contextlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from ...compiler.errors import InputError
from .saving import save

VERSION = 1


def settings_path() -> Path:
    return user_data_path("bindscope", appauthor=False) / "settings.json"


class LessonProgress(NamedTuple):
    page: int
    """The page that the learner left, counted from 0."""
    is_done: bool
    """Whether the lesson was ever finished."""


class Settings:
    """The user's settings file. A damaged file is set aside, and never stops the app.

    Without a path, the settings live only in memory.
    """

    def __init__(self, path: Path | None = None):
        self._path = path
        self._damaged = False
        self._values = self._read() or {"version": VERSION}

    @property
    def theme(self) -> str:
        theme = self._values.get("theme")
        return theme if isinstance(theme, str) else "dark"

    def remember_theme(self, name: str) -> None:
        self._values = (self._read() or self._values) | {"theme": name}
        self._write()

    def progress(self, lesson: str) -> LessonProgress:
        entry = self._entry(lesson)
        page = entry.get("page")
        page = max(page, 0) if isinstance(page, int) else 0
        return LessonProgress(page, entry.get("done") is True)

    def solved(self, lesson: str) -> set[int]:
        """Return the pages whose question or goal is solved, until the lesson is finished."""
        pages = self._entry(lesson).get("solved")
        return (
            {page for page in pages if isinstance(page, int)} if isinstance(pages, list) else set()
        )

    def remember_progress(
        self, lesson: str, page: int, done: bool, solved: Iterable[int] = ()
    ) -> None:
        self._values = self._read() or self._values
        done = done or self.progress(lesson).is_done
        entry = {"page": page, "done": done, "solved": sorted(solved)}
        self._values["lessons"] = self._lessons() | {lesson: entry}
        self._write()

    def _entry(self, lesson: str) -> dict[str, Any]:
        entry = self._lessons().get(lesson)
        return entry if isinstance(entry, dict) else {}

    def _lessons(self) -> dict[str, Any]:
        lessons = self._values.get("lessons")
        return lessons if isinstance(lessons, dict) else {}

    def _read(self) -> dict[str, Any]:
        """Read the file again before each change, since another bindscope may have written it."""
        try:
            values = json.loads(self._path.read_text("utf-8-sig")) if self._path else {}
        except OSError:
            return {}
        except (ValueError, RecursionError):
            values = None
        self._damaged = not isinstance(values, dict)
        return values if isinstance(values, dict) else {}

    def _write(self) -> None:
        if self._path is None:
            return
        with contextlib.suppress(OSError, InputError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._damaged:
                os.replace(self._path, self._path.with_suffix(".damaged"))
            save(str(self._path), json.dumps(self._values, indent=2) + "\n")
