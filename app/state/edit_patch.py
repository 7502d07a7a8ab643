"""Turns the edits that were tried on the screen into a patch of the source."""

from ...compiler.fixes.patch.patch import Patch
from ...compiler.model.change import Bind, Change
from ...compiler.model.hlsl import GLOBALS
from ...compiler.prose import sentences
from ...compiler.trace import Trace
from .workspace import Workspace


def patch_of(workspace: Workspace) -> tuple[Patch, list[str]]:
    """Return the patch, and a reason for each edit that it lacks. Only source is patched."""
    patch, left_out = Patch(), []
    for description, changes in zip(workspace.edits, workspace.changes, strict=True):
        to_source = [(trace, change) for trace, change in changes if trace.program.can_be_patched]
        if reason := patch.add(to_source, overrides=True):
            flags = dict.fromkeys(_flag_for(trace, change) for trace, change in to_source)
            left_out.append(sentences(f"'{description}' is left out, since {reason}.", *flags))
    return patch, left_out


def _flag_for(trace: Trace, change: Change) -> str:
    """Say which flag, if any, places a heap or `$Globals`. Neither has a declaration to annotate.

    For any other change, the result is empty.
    """
    if not isinstance(change, Bind):
        return ""
    resource, numbering = trace.resources[change.resource], trace.numbering
    if not resource.heap and resource.label != GLOBALS:
        return ""
    place = resource.at(change.set, change.binding)
    if resource.is_counter:
        how = numbering.pin_counter(resource, place)
    else:
        how = numbering.pin(resource, place) if numbering.can_pin(resource) else ""
    return f"Instead, {how}." if how else f"{numbering.name} has no way to place it."
