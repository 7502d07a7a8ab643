"""Turns the edits of a layout, a root signature and DXC's flags into files that can be saved."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ...compiler.model.application import Application
from ...compiler.model.root_signature import RootKind
from ...compiler.model.target import SPIRV
from ...compiler.prose import sentences
from .workspace import Workspace

_NO_SAMPLER_STATES = "The states of its static samplers were not read, so they are left out."


class EditedFile(NamedTuple):
    question: str
    """The prompt that asks for the file's name."""
    suffix: str
    text: str


def edited_files(workspace: Workspace) -> Iterator[EditedFile]:
    for _, application in workspace.edited_applications:
        yield _application_file(application)
    for flags in workspace.edited_flags:
        yield EditedFile("Save DXC's edited flags as", ".flags.txt", f"{flags}\n")


def _application_file(application: Application) -> EditedFile:
    from ...compiler.formats.application import application_document, exact_signature_macro

    question = f"Save the edited {application.noun}, for --layout, as"
    if application.target == SPIRV:
        text = json.dumps(application_document(application), indent=2) + "\n"
        return EditedFile(question, ".edited.json", text)
    lacks_states = any(
        slot.kind == RootKind.SAMPLER and slot.arguments is None for slot in application.slots
    )
    question = sentences(lacks_states and _NO_SAMPLER_STATES, question)
    return EditedFile(question, ".edited.hlsli", exact_signature_macro(application))
