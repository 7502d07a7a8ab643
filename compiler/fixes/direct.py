"""Words the fixes that need no trial, because they cannot move a resource of another pipeline."""

from collections.abc import Sequence
from itertools import count

from ..checks.finding import Finding
from ..checks.goals import FreeRegisters, GiveNames, MarkIndices
from ..model.change import Drop, Fix, Rename
from ..pipeline import StageResource
from .wording import abridged


def needs_trial(finding: Finding) -> bool:
    return not isinstance(finding.goal, GiveNames | FreeRegisters | MarkIndices | None)


def direct_fixes(finding: Finding) -> list[Fix]:
    if finding.parts and finding.goal:
        return joined([direct_fixes(part) for part in finding.parts])
    match finding.goal:
        case GiveNames(members):
            return [_renames(members)]
        case FreeRegisters(members):
            drops = [(member.stage, Drop(member.resource.id)) for member in members]
            return [Fix(["pass --drop-unused to see that layout"], drops)]
        case MarkIndices(wording, marks):
            return [Fix([wording], marks)]
    return []


def _renames(members: Sequence[StageResource]) -> Fix:
    _, trace, first = members[0]
    taken = {resource.name for resource in trace.resources.values()}
    unused = (name for number in count(2) if (name := f"{first.name}{number}") not in taken)
    renamed = list(zip(members, unused, strict=False))
    return Fix(
        abridged(
            f"rename the {resource.label} on line {resource.line} to {name}"
            for (_, _, resource), name in renamed
        ),
        [(stage, Rename(resource.id, name)) for (stage, _, resource), name in renamed],
    )


def joined(fixes_of_parts: Sequence[Sequence[Fix]]) -> list[Fix]:
    """Make one fix of the best fix of each note in a folded note. Keep the changes of flags."""
    best = [fixes[0] for fixes in fixes_of_parts]
    changes = dict.fromkeys(change for fix in best for change in fix.changes)
    whole = Fix(
        abridged(instruction for fix in best for instruction in fix.instructions),
        list(changes) if all(fix.changes_only_shaders for fix in best) else (),
        obstacle=next((fix.obstacle for fix in best if fix.obstacle), ""),
    )
    return [whole, *fixes_of_parts[0][1:]]
