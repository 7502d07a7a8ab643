"""Lists every action. The keys, the palette, the footer and the help all come from this table."""

from collections.abc import Callable
from typing import NamedTuple

Handlers = dict[str, Callable[[], object]]
"""Maps the name of an action to the function that performs it."""


class KeyAction(NamedTuple):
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
        KeyAction("next", "n,right,l", "Next step", "next"),
        KeyAction("previous", "p,left,h", "Previous step", "previous"),
        KeyAction("first", "g,home", "First step"),
        KeyAction("last", "G,end", "Last step"),
        KeyAction("next_phase", "right_square_bracket", "Next phase"),
        KeyAction("previous_phase", "left_square_bracket", "Previous phase"),
        KeyAction("jump", "colon", "Jump to a step, or to a resource by its name"),
        KeyAction("play", "space", "Play or pause", "play"),
        KeyAction("module", "m", "Next module of the pipeline", "module"),
    ],
    "Move": [
        KeyAction("down", "down,j", "Down in the pane"),
        KeyAction("up", "up,k", "Up in the pane"),
        KeyAction("page_down", "pagedown", "A page down"),
        KeyAction("page_up", "pageup", "A page up"),
        KeyAction("enter", "enter", "Go to the step that decided the selection", "go to cause"),
        KeyAction("next_pane", "tab", "Next pane (or press a pane's digit)", "pane"),
        KeyAction("previous_pane", "shift+tab", "Previous pane"),
        KeyAction("back", "escape", "Leave zoom, or clear the selection"),
    ],
    "Look": [
        KeyAction("zoom", "z", "Zoom the pane to the whole screen", "zoom"),
        KeyAction(
            "before",
            "b",
            "Show only the state before the step, or both states again",
            "before/after",
        ),
        KeyAction("why", "w", "Explain the step and the selected resource"),
        KeyAction("findings", "f", "Show or hide the findings", "findings"),
        KeyAction("verdict", "v", "Show what the real compilers say"),
        KeyAction("find", "slash", "Find in the IR", "find"),
        KeyAction("next_match", "N", "Next match"),
        KeyAction("previous_match", "P", "Previous match"),
        KeyAction("line", "ctrl+g", "Go to a line of the IR"),
        KeyAction(
            "exact",
            "x",
            "Show the exact IR in the listing and the graph, or shorten it",
            "exact text",
        ),
        KeyAction("wider", "plus,equals_sign", "Show more of the graph", "wider"),
        KeyAction("narrower", "minus", "Show less of the graph", "narrower"),
    ],
    "What if": [
        KeyAction("bind", "e", "Give the resource or heap another place", "rebind"),
        KeyAction("drop", "d,delete", "Drop the resource"),
        KeyAction("fix", "a", "Apply the finding's fix", "apply fix"),
        KeyAction("compiler", "C", "Switch between DXC's rules and clang's", "compiler"),
        KeyAction("permutation", "M", "Next permutation of the macros", "permutation"),
        KeyAction("undo", "u", "Undo", "undo"),
        KeyAction("redo", "U,ctrl+r", "Redo", "redo"),
        KeyAction("save", "s", "Save the edited module under a new name", "save", True),
        KeyAction("compare", "c", "Compare with another file or a saved layout", "", True),
    ],
    "Teach": [
        KeyAction("quiz", "Q", "Quiz: predict each number before its step"),
        KeyAction("next_page", "greater_than_sign", "Next page of the lesson", "skip"),
        KeyAction("previous_page", "less_than_sign", "Previous page of the lesson", "back"),
        KeyAction("present", "T", "Presenter mode"),
        KeyAction("picture", "S", "Save the view as SVG", "", True),
    ],
    "App": [
        KeyAction("gallery", "o", "Gallery of samples and lessons", "gallery"),
        KeyAction("pick_file", "O,ctrl+o", "Open a file", "open", True),
        KeyAction("next_theme", "t", "Next theme"),
        KeyAction("command_palette", "ctrl+p", "Command palette"),
        KeyAction("help", "question_mark,f1", "Help and glossary", "help"),
        KeyAction("leave", "q", "Quit", "quit"),
    ],
}
BY_NAME = {action.name: action for group in ACTIONS.values() for action in group}


def shown_keys(action: KeyAction) -> list[str]:
    return [_SHOWN.get(key, key) for key in action.keys.split(",")]
