"""`bindscope learn` opens a lesson. Without a terminal, it lists the course or checks a lesson."""

from argparse import ArgumentParser, Namespace

from ...course.lesson import course, find_lesson
from ...reading_flags import options_of
from ...render.rows import Row, table
from .. import output
from ..flags import add_present, add_theme
from ..screen import Start, open_screen

EXAMPLES = ("learn", "learn counters", "learn my-lesson.toml", "learn --list")


def add_arguments(parser: ArgumentParser) -> None:
    help = "a lesson's name or number, or a lesson file"
    parser.add_argument("lesson", nargs="?", metavar="LESSON", help=help)
    parser.add_argument("--list", action="store_true", help="list the lessons")
    add_theme(parser)
    add_present(parser)


def run(arguments: Namespace) -> int:
    if output.is_terminal() and not arguments.list:
        return open_screen(arguments, start(arguments))
    if arguments.lesson:
        lesson = find_lesson(arguments.lesson, options_of(arguments))
        verdict = f": {len(lesson.pages)} pages, no mistakes"
        output.show([Row([(lesson.title, "title"), (verdict, "")])])
    else:
        lines = [
            [(str(number), "muted"), (heading.key, "accent"), (heading.title, "")]
            for number, heading in enumerate(course(), 1)
        ]
        output.show(map(Row, table(lines)))
    return 0


def start(arguments: Namespace) -> Start:
    """Read the lesson, if one is named, and return the function that shows the first screen."""
    if not arguments.lesson:
        return lambda app: app.show_gallery(at_lessons=True)
    lesson = find_lesson(arguments.lesson, options_of(arguments))
    return lambda app: app.teach(lesson)
