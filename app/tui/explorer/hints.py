"""Chooses the keys that the explorer's footer offers in the current state."""

from ...render.bars import Hint
from ...state.session import Session
from ..actions import BY_NAME, shown_keys
from ..pane_kinds import KINDS
from .state import ExplorerState

_ALWAYS = ("gallery", "help", "leave")
_STEPPING = ("next", "previous", "play", "before")


def footer_hints(state: ExplorerState, on_host: bool, lesson_overflows: bool) -> list[Hint]:
    session, tutor, panes = state.session, state.tutor, state.panes
    names = list(KINDS[panes.front].actions)
    if not session.trace.steps:
        names = [name for name in names if name not in _STEPPING]
    if session.followed:
        names = ["fix", "findings", *names]
    if panes.front == "changes" and session.workspace.can_agree:
        names.insert(0, "fix")
    elif "fix" in names and not _has_fix_to_try(session):
        names = [name for name in names if name != "fix"]
    if session.trace.program.is_source:
        names.insert(2, "compiler")
    if len(session.workspace.traces) > 1:
        names.insert(2, "module")
    if tutor:
        names = ["previous_page", "next_page", *(name for name in names if name != "enter")]
    if tutor and tutor.unsolved:
        names = ["findings", "bind", "fix", "undo", *names]
    names = [
        name for name in names if name not in _ALWAYS and not (panes.zoomed and name == "zoom")
    ]
    actions = [BY_NAME[name] for name in dict.fromkeys([*names, *_ALWAYS])]
    hints = [_hint(action.name, action.hint) for action in actions if on_host or not action.on_host]
    if panes.front == "heap":
        hints = [_hint("enter", "calls") if hint.key == "enter" else hint for hint in hints]
    if tutor and tutor.question:  # There, ? shows the answer.
        hints = [hint._replace(key="f1") if hint.key == "?" else hint for hint in hints]
    if tutor and not tutor.unsolved:
        hints.insert(0, _hint("enter", "answer" if tutor.question else "go on"))
    if lesson_overflows:
        hints.insert(1, _hint("page_down", "read on"))
    if panes.zoomed:
        hints.insert(0, _hint("zoom", "unzoom"))
    return hints


def _has_fix_to_try(session: Session) -> bool:
    finding = session.finding or next(iter(session.workspace.findings), None)
    return finding is not None and any(fix.can_be_tried for fix in finding.fixes)


def _hint(name: str, word: str) -> Hint:
    return Hint(shown_keys(BY_NAME[name])[0], word, f"do('{name}')")
