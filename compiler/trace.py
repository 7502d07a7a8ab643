"""A trace: one module and every step that LLVM takes with its resources."""

from functools import cached_property

from .bindings.handle_types import CLASS_RANKS
from .bindings.intrinsics import Handle
from .bindings.resources import COUNTER_SUFFIX, Resource
from .bindings.shader import Entry, Group, Shader
from .bindings.target import SPIRV
from .inputs.locate import Locator
from .inputs.source import Options, Source
from .ir.edits import History
from .ir.module import Module
from .passes.pipeline import rewrite
from .passes.prepare import OPTIMIZE
from .passes.step import Placement, Step


class Trace:
    """Public: `file`, `target`, `steps`, `error`, `layout()` and `text()`.

    Steps count from 1. Step N means "after N steps", so step 0 is the module as it was read.
    """

    def __init__(self, source: Source, shader: Shader, options: Options):
        self.source = source
        self.shader = shader
        self.options = options
        self.rewrites = [Step(OPTIMIZE, {})] * bool(source.unoptimized)
        self.rewrites += rewrite(shader, options.drop_unused)
        self.locator = Locator(source, shader)

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def target(self) -> str:
        """`spirv` or `directx`."""
        return self.shader.target.name

    @cached_property
    def steps(self) -> list[Step]:
        if self.target != SPIRV or self.error or not self.handles:
            return self.rewrites
        from .passes.spirv.variables import select

        return [*self.rewrites, *select(self.shader, self.resources, self.handles)]

    @property
    def error(self) -> str | None:
        """Why LLVM could not finish, if it could not."""
        return self.failure.applied.error if self.failure else None

    def layout(self, step: int | None = None) -> list[Resource]:
        """The resources after a step, by default the last, in the order of their places."""
        if step is None:
            return sorted(self.resources.values(), key=place_order)
        self.require_step(step)
        found = (self.resource_at(id, step) for id in self.resource_ids)
        return sorted(filter(None, found), key=place_order)

    def text(self, step: int | None = None) -> str:
        """The IR after a step, by default the last."""
        step = len(self.rewrites) if step is None else self.require_step(step)
        return "".join(self.history_at(step).texts(step))

    def require_step(self, step: int) -> int:
        if step < 0 or (step > len(self.rewrites) and step > len(self.steps)):
            raise IndexError(f"there is no step {step}: the steps are 0 to {len(self.steps)}")
        return step

    # The rest serves the checks and the screen.

    @cached_property
    def failure(self) -> Step | None:
        return next((step for step in self.rewrites if step.applied.error), None)

    @cached_property
    def history(self) -> History:
        return History(self.shader.module, (step.edits for step in self.rewrites))

    def history_at(self, step: int) -> History:
        """Before the step that optimizes it, a module has other statements altogether."""
        return self._unoptimized if step == 0 and self.source.unoptimized else self.history

    @cached_property
    def _unoptimized(self) -> History:
        return History(Module(self.source.unoptimized, self.file))

    @cached_property
    def dropped(self) -> dict[int, int]:
        """The handles that take no part, each with the step that says so."""
        return {id: number for number, step in enumerate(self.rewrites, 1) for id in step.dropped}

    @cached_property
    def handles(self) -> list[Handle]:
        return [handle for handle in self.shader.handles.values() if handle.id not in self.dropped]

    @cached_property
    def placements(self) -> dict[int, Placement]:
        return {place.resource: place for step in self.rewrites for place in step.placements}

    @cached_property
    def placed_at(self) -> dict[int, int]:
        """For each resource with a place, the step that reserved or gave it."""
        numbered = enumerate(self.rewrites, 1)
        return {place.resource: number for number, step in numbered for place in step.placements}

    @cached_property
    def decided_at(self) -> dict[int, int]:
        """For each resource, the step that chose its number or failed to. A heap's comes early."""
        return self.placed_at | {
            id: number
            for number, step in enumerate(self.rewrites, 1)
            if step.rule == "heap" or step.applied.error
            for id in step.resources
        }

    @cached_property
    def resource_ids(self) -> list[int]:
        return list(self.resources if self.source.reflection else self.shader.groups)

    @cached_property
    def resources(self) -> dict[int, Resource]:
        """The resources after the last step, by id."""
        if reflection := self.source.reflection:
            return {resource.id: resource for resource in reflection.resources}
        groups = self.shader.groups.values()
        kept = [g for g in groups if not self.dropped or self.dropped_at(g) is None]
        return {group.id: self._describe(group, len(self.rewrites)) for group in kept}

    def resource_at(self, id: int, step: int) -> Resource | None:
        """A resource as it stands after a step; None once it has been dropped."""
        if self.source.reflection or step >= len(self.rewrites):
            return self.resources.get(id)
        group = self.shader.groups[id]
        dropped = self.dropped_at(group) if self.dropped else None
        if dropped is not None:
            return None if dropped <= step else self._describe(group, step)
        settled = max(self.placed_at.get(own.id, 0) for own in (group, group.owner or group))
        return self.resources[id] if settled <= step else self._describe(group, step)

    def dropped_at(self, group: Group) -> int | None:
        """The step that drops the last of a resource's handles, if all are dropped."""
        steps = [self.dropped.get(handle.id, 0) for handle in group.handles]
        return max(steps) if all(steps) else None

    def _describe(self, group: Group, step: int) -> Resource:
        first, live = group.first, self.shader.live
        place = self._placement(group, step)
        named = self._placement(group.owner, step) if group.owner else place
        name = group.name
        if named and named.name:
            name = named.name + COUNTER_SUFFIX * bool(group.owner)
        declared = self.locator.declared_type(group) if self.source.hlsl else None
        return Resource(
            name,
            place.set if place else first.set,
            place.binding if place else first.binding,
            group.count,
            first.origin,
            name.removesuffix(COUNTER_SUFFIX) if name and group.owner else None,
            any(handle.id in live and handle.id not in self.dropped for handle in group.handles),
            self.locator.line(group.id),
            group.id,
            first.type._replace(hlsl=declared) if declared else first.type,
            name or group.label,
            group.owner.id if group.owner else None,
            group.heap,
        )

    def _placement(self, group: Group, step: int) -> Placement | None:
        return self.placements[group.id] if 0 < self.placed_at.get(group.id, 0) <= step else None

    @cached_property
    def entries(self) -> list[Entry]:
        if reflection := self.source.reflection:
            return reflection.entries
        return self.shader.entries(set(self.dropped))

    @property
    def flags(self) -> dict[str, object] | None:
        """DirectX's resource flags, for the module and for each function."""
        step = next((step for step in self.rewrites if step.rule == "module-flags"), None)
        if step is None:
            return None
        return {"module": step.evidence["mask"], "functions": step.evidence["functions"]}


def place_order(resource: Resource) -> tuple[bool, int, int, int, str, int]:
    place = resource.set or 0, CLASS_RANKS[resource.register_class], resource.binding or 0
    return resource.binding is None, *place, resource.label if resource.heap else "", resource.id
