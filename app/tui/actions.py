"""Lists every action. The keys, the palette, the footer and the help all come from this table."""

from collections.abc import Callable
from typing import NamedTuple

Handlers = dict[str, Callable[[], object]]
"""Maps the name of an action to the function that performs it."""


class Action(NamedTuple):
    name: str
    keys: str
    """Textual's names for the keys, separated by commas. The footer shows the first."""
    title: str
    hint: str = ""
    """The word that the footer shows beside the key."""
    on_host: bool = False
    """Whether the action touches the host's files, which a visitor of `serve` may not do."""


_SHOWN = {
    "question_mark": "?",
    "slash": "/",
    "colon": ":",
    "plus": "+",
    "minus": "-",
    "equals_sign": "=",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "less_than_sign": "<",
    "greater_than_sign": ">",
    "escape": "esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
}

ACTIONS = {
    "Step": [
        Action("next", "n,right,l", "Next step", "next"),
        Action("previous", "p,left,h", "Previous step", "previous"),
        Action("first", "g,home", "First step"),
        Action("last", "G,end", "Last step"),
        Action("next_phase", "right_square_bracket", "Next phase"),
        Action("previous_phase", "left_square_bracket", "Previous phase"),
        Action("jump", "colon", "Jump to a step, or to a resource by its name"),
        Action("play", "space", "Play or pause", "play"),
        Action("module", "m", "Next module of the pipeline", "module"),
    ],
    "Move": [
        Action("down", "down,j", "Down in the pane"),
        Action("up", "up,k", "Up in the pane"),
        Action("page_down", "pagedown", "A page down"),
        Action("page_up", "pageup", "A page up"),
        Action("enter", "enter", "Go to the step behind the selection", "go to cause"),
        Action("next_pane", "tab", "Next pane (or press a pane's digit)", "pane"),
        Action("previous_pane", "shift+tab", "Previous pane"),
        Action("back", "escape", "Leave zoom, or clear the selection"),
    ],
    "Look": [
        Action("zoom", "z", "Zoom the pane to the whole screen", "zoom"),
        Action("before", "b", "Show only before the step, or both again", "before/after"),
        Action("why", "w", "Why: the reason, and the selected resource"),
        Action("findings", "f", "Show or hide the findings", "findings"),
        Action("verdict", "v", "What the real compilers say"),
        Action("find", "slash", "Find in the IR", "find"),
        Action("next_match", "N", "Next match"),
        Action("previous_match", "P", "Previous match"),
        Action("line", "ctrl+g", "Go to a line of the IR"),
        Action(
            "exact",
            "x",
            "Show the exact IR in the listing and the graph, or shorten it",
            "exact text",
        ),
        Action("wider", "plus,equals_sign", "Widen the graph's slice", "wider"),
        Action("narrower", "minus", "Narrow the graph's slice", "narrower"),
    ],
    "What if": [
        Action("bind", "e", "Give the resource or heap another place", "rebind"),
        Action("drop", "d,delete", "Drop the resource"),
        Action("fix", "a", "Apply the finding's fix", "apply fix"),
        Action("compiler", "C", "Switch between DXC's rules and clang's", "compiler"),
        Action("undo", "u", "Undo", "undo"),
        Action("redo", "U,ctrl+r", "Redo", "redo"),
        Action("save", "s", "Save the edited module under a new name", "save", True),
        Action("compare", "c", "Compare with another file or a saved layout", "", True),
    ],
    "Teach": [
        Action("quiz", "Q", "Quiz: predict each number before its step"),
        Action("next_page", "greater_than_sign", "Next page of the lesson", "skip"),
        Action("previous_page", "less_than_sign", "Previous page of the lesson", "back"),
        Action("present", "T", "Presenter mode"),
        Action("picture", "S", "Save the view as SVG", "", True),
    ],
    "App": [
        Action("gallery", "o", "Gallery of samples and lessons", "gallery"),
        Action("pick_file", "O,ctrl+o", "Open a file", "open", True),
        Action("next_theme", "t", "Next theme"),
        Action("command_palette", "ctrl+p", "Command palette"),
        Action("help", "question_mark,f1", "Help and glossary", "help"),
        Action("leave", "q", "Quit", "quit"),
    ],
}
BY_NAME = {action.name: action for group in ACTIONS.values() for action in group}


def shown_keys(action: Action) -> list[str]:
    return [_SHOWN.get(key, key) for key in action.keys.split(",")]
