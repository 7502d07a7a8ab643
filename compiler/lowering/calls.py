"""Every backend binds its handle calls as the numbering decided, and then cleans up."""

from collections.abc import Iterable, Iterator

from ..ir.tokens import unspell
from ..model.step import Step, step_class
from ..prose import counted
from .rewriter import Rewriter


def bind_calls(rewriter: Rewriter, step: Step) -> None:
    """Rewrite the calls of the resources that a step has placed, unless they are bound there."""
    shader = rewriter.shader
    calls = {}
    for resource, place, _ in step.placements:
        for handle in shader.groups[resource].handles:
            is_bound_there = (handle.set, handle.binding) == (place.set, place.binding)
            if not is_bound_there and handle.id not in shader.skipped:
                calls[handle.id] = place
    for id in sorted(calls):
        rewriter.bind(shader.handles[id], calls[id].set, calls[id].binding)


@step_class
class DropDeclarations(Step):
    rule = "drop-declarations"
    phase = "Clean up"

    declarations: list[str]

    @property
    def title(self) -> str:
        return "drop declarations"

    @property
    def reason(self) -> str:
        dead = counted(len(self.declarations), "declaration")
        return f"No call is left for {dead}, which LLVM deletes."


def drop_declarations(
    rewriter: Rewriter, names: Iterable[str], step: type[DropDeclarations] = DropDeclarations
) -> Iterator[Step]:
    """Erase the named declarations that nothing calls any more, with a step if there are any."""
    if dead := rewriter.erase_declarations(names):
        yield step([unspell(name) for name in dead], statements=list(dead.values()))
