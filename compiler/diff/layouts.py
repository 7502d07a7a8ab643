"""What differs between two layouts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from ..model.application import EVERY_STAGE
from ..model.place import RegisterClass
from ..model.resource import Resource
from ..model.snapshot import Snapshot, stages_by_resource
from ..model.word import Word
from ..prose import listed
from ..trace import Trace
from .causes import Causes, CompilerCauses, SavedCompilerCauses
from .matching import ResourcePair, match, start_of

Side = Trace | Snapshot
"""One side of a diff: a module, or a layout from a lock file."""
_SHAPE = re.compile(r"(?:Texture|SubpassInput)\w*|(?:Structured|ByteAddress)?Buffer\b")


class ChangeKind(Word):
    """The kinds of change, in the order in which they are listed."""

    MOVED = "moved"
    RETYPED = "retyped"
    ADDED = "added"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class Difference:
    """One change between two layouts. `reason` is a whole clause that names the resource."""

    name: str
    change: ChangeKind
    reason: str
    old: Resource | None
    new: Resource | None
    """For a change of push constants, `old` and `new` are both None."""


def diff(old: Side | Sequence[Resource], new: Side | Sequence[Resource]) -> list[Difference]:
    """Return what was added, removed, moved or retyped from one layout to the other."""
    first, second = _snapshot(old), _snapshot(new)
    other_rules = len({first.compiler, second.compiler} - {None}) == 2
    # What is not used may have no variable in a binary, or with another compiler.
    only_used = first.is_binary != second.is_binary or other_rules
    before, after = (
        [
            resource
            for resource in side.resources
            if resource.used or not (only_used or resource.is_absent)
        ]
        for side in (first, second)
    )
    if first.is_outline and second.is_outline:
        before, after = (list(map(_as_declared, side)) for side in (before, after))
    if isinstance(old, Trace) and isinstance(new, Trace):
        before = _with_names_of_what_if(before, old, new)
    use_changes, pairs = list(_push_changes(first, second)), list[ResourcePair]()
    for old_resource, new_resource in match(before, after, other_rules):
        if old_resource and new_resource and _same(old_resource, new_resource):
            use_changes += _use_change(old_resource, new_resource, first, second)
        else:
            pairs.append((old_resource, new_resource))
    if other_rules and isinstance(old, Trace) and isinstance(new, Trace):
        causes: Causes = CompilerCauses(old, new, after)
    elif other_rules and first.compiler and second.compiler:
        causes = SavedCompilerCauses(first.compiler, second.compiler, after)
    else:
        causes = Causes(pairs, before, after, new if isinstance(new, Trace) else None)
    differences = [*(_describe(*pair, causes) for pair in pairs), *use_changes]
    return sorted(differences, key=lambda difference: list(ChangeKind).index(difference.change))


def compilers_differ(old: Side, new: Side) -> bool:
    compilers = {side.program.compiler for side in (old, new) if isinstance(side, Trace)}
    return len(compilers - {None}) == 2


def _with_names_of_what_if(before: list[Resource], old: Trace, new: Trace) -> list[Resource]:
    """Give old resources the names that a what-if gave them, so that none seems to come or go."""
    old_ir, new_ir = old.program.ir, new.program.ir
    if not (old_ir and new_ir and new.program.is_edited and old_ir.text is new_ir.text):
        return before
    old_labels = {resource.label for resource in before}
    renamed = {
        new_ir.line_as_read(resource.id): resource
        for resource in new.resources.values()
        if resource.label not in old_labels and new.code and new.code.calls(resource.id)
    }

    def with_new_name(resource: Resource) -> Resource:
        has_call = old.code and old.code.calls(resource.id)
        if has_call and (twin := renamed.get(old_ir.line_as_read(resource.id))):
            return replace(resource, name=twin.name, label=twin.label, counter_of=twin.counter_of)
        return resource

    return list(map(with_new_name, before)) if renamed else before


def _snapshot(side: Side | Sequence[Resource]) -> Snapshot:
    if not isinstance(side, Trace):
        return side if isinstance(side, Snapshot) else Snapshot(side)
    program = side.program
    return Snapshot(
        side.layout(),
        program.push_constants,
        stages_by_resource(program.entries),
        program.compiler,
        is_binary=side.code is None,
        is_outline=program.is_approximate,
    )


def _as_declared(resource: Resource) -> Resource:
    """Use the HLSL type in place of the IR type, which an outline does not have."""
    return replace(resource, type=resource.type._replace(ir=resource.type.hlsl))


def _same_type(old: Resource, new: Resource) -> bool:
    if (old.type.category, old.count) != (new.type.category, new.count):
        return False
    if old.type.ir and new.type.ir:
        return old.type.ir == new.type.ir
    return len({_shape(old), _shape(new)} - {""}) < 2


def _shape(resource: Resource) -> str:
    """Return the shape in a resource's type, such as `Texture2D`, which a view must match.

    The result is empty for a uniform or storage block, whose type each reader spells differently.
    """
    name = resource.type.hlsl.partition("<")[0]
    is_block = resource.type.category in ("UNIFORM_BUFFER", "STORAGE_BUFFER", RegisterClass.CBV)
    return shape[0] if not is_block and (shape := _SHAPE.search(name)) else ""


def _same(old: Resource, new: Resource) -> bool:
    return start_of(old) == start_of(new) and _same_type(old, new)


def _use_change(
    old: Resource, new: Resource, old_side: Snapshot, new_side: Snapshot
) -> Iterator[Difference]:
    """Yield a change in which stages use a resource that has kept its place and its type."""
    before = old_side.stages.get(old.id, frozenset())
    after = new_side.stages.get(new.id, frozenset())
    are_stages_known = before and after and before | after <= EVERY_STAGE
    if old.used == new.used and not are_stages_known:
        return
    gained, lost = (
        f" by the {listed(sorted(types))} shader" if types and types <= EVERY_STAGE else ""
        for types in (after - before, before - after)
    )
    subject = f"{new.label} at {new.where}" if new.place else new.label
    if gained or new.used > old.used:
        also = f", and no longer{lost}" if lost else ""
        reason = f"{subject} is now used{gained}{also}"
        yield Difference(new.label, ChangeKind.ADDED, reason, old, new)
    elif lost or old.used > new.used:
        reason = f"{subject} is no longer used{lost}"
        yield Difference(new.label, ChangeKind.REMOVED, reason, old, new)


def _push_changes(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    """Compare push constants by the bytes that a range must cover. Their names do not matter."""
    if old.push_constants is None or new.push_constants is None:
        return
    before, after = (
        {block.extent: block for block in blocks if block.used}
        for blocks in (old.push_constants, new.push_constants)
    )
    gone = [block for extent, block in before.items() if extent not in after]
    come = [block for extent, block in after.items() if extent not in before]
    for old_block, new_block in zip_longest(gone, come):
        if old_block and new_block:
            change = ChangeKind.RETYPED
            event = f"went from {old_block.extent} to {new_block.extent}"
        elif new_block:
            change = ChangeKind.ADDED
            event = f"are now used, and take {new_block.extent}"
        else:
            change = ChangeKind.REMOVED
            event = f"are no longer used, which frees {old_block.extent}"
        label = (new_block or old_block).label
        yield Difference(label, change, f"the push constants {label} {event}", None, None)


def _describe(old: Resource | None, new: Resource | None, causes: Causes) -> Difference:
    if old and new and start_of(old) != start_of(new):
        move = f"{new.label} moved from {old.where} to {new.where}"
        reason = f"{move} because {causes.why_moved(old, new)}"
        if not _same_type(old, new):
            reason += f"; it also {_retyped(old, new)}"
        return Difference(new.label, ChangeKind.MOVED, reason, old, new)
    if old and new:
        reason = f"{new.label} at {new.where} {_retyped(old, new)}"
        return Difference(new.label, ChangeKind.RETYPED, reason, old, new)
    either = old or new
    assert either, "a pair has at least one side"
    change = ChangeKind.ADDED if new else ChangeKind.REMOVED
    return Difference(either.label, change, causes.came_or_went(old, new), old, new)


def _retyped(old: Resource, new: Resource) -> str:
    before, after = (
        f"{resource.hlsl_type} ({resource.type.category})".strip() for resource in (old, new)
    )
    return f"changed from {before} to {after}"
