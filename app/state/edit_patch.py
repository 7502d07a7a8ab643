"""The edits that were tried on the screen, as a patch of the HLSL."""

from ...compiler.patching.patch import Patch
from .workspace import Workspace


def patch_of(workspace: Workspace) -> tuple[Patch, list[str]]:
    """And for each edit that it lacks, why. Edits to IR or a binary are passed over."""
    patch, left_out = Patch(), []
    for description, changes in zip(workspace.edits, workspace.changes, strict=True):
        own = [(trace, change) for trace, change in changes if trace.program.is_source]
        if reason := patch.add(own, overrides=True):
            left_out.append(f"'{description}' is left out, since {reason}.")
    return patch, left_out
